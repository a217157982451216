"""The server's own tables. They share a database with the jobs, so every machine sees the same."""

from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sql
from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Integer, LargeBinary, Table, Text
from sqlalchemy.exc import OperationalError, SQLAlchemyError

from bot.errors import CozybotError
from bot.github.errors import TransientError

SCHEMA_VERSION = 1
_SCHEMA_LOCK = int.from_bytes(b"cozybot")
_SQLITE_BUSY_SECONDS = 30
_metadata = sql.MetaData()


def _of_pull(name: str, *columns: sql.schema.SchemaItem) -> Table:
    keys = Column("repository", BigInteger, primary_key=True), Column("number", Integer, primary_key=True)
    return Table(name, _metadata, *keys, *columns)


SCHEMA = Table("cozybot_schema", _metadata, Column("version", Integer, nullable=False))
PULLS = _of_pull(
    "cozybot_pulls",
    Column("is_open", Boolean, nullable=False),
    Column("head", Text, nullable=False, index=True),
    Column("head_seen_at", BigInteger, nullable=False),
    Column("base_branch", Text, nullable=False),
    # Of the published verdict: the base's tip, a digest, and what can be waived.
    Column("base", Text),
    Column("outcome", Text),
    Column("findings", JSON),
)
WAIVERS = _of_pull(
    "cozybot_waivers",
    Column("fingerprint", Text, primary_key=True),
    Column("login", Text, nullable=False),
    Column("reason", Text, nullable=False),
)
APPROVALS = _of_pull("cozybot_approvals", Column("head", Text, primary_key=True))
BACKPORTS = _of_pull("cozybot_backports", Column("branch", Text, primary_key=True))
REPORTS = Table(
    "cozybot_reports",
    _metadata,
    Column("token", Text, primary_key=True),
    Column("repository", BigInteger, nullable=False),
    Column("expires_at", Double, nullable=False, index=True),
    Column("gzipped", LargeBinary, nullable=False),
)


class Database:
    def __init__(self, url: str) -> None:
        try:
            self._engine = _engine(sql.make_url(url))
            with self._engine.begin() as connection:
                version = _prepare(connection)
        except (SQLAlchemyError, ValueError) as error:
            raise unusable(error) from None
        if version != SCHEMA_VERSION:
            raise unusable(
                f"its schema is version {version}, and this cozybot knows version {SCHEMA_VERSION}."
            )

    @contextmanager
    def transaction(self) -> Iterator[sql.Connection]:
        try:
            with self._engine.begin() as connection:
                yield connection
        except OperationalError as error:
            raise TransientError(f"The database did not answer: {type(error.orig).__name__}") from None


def unusable(cause: object) -> CozybotError:
    reason = str(cause).partition("\n")[0]
    return CozybotError(f"The database (COZYBOT_DATABASE_URL) cannot be opened: {reason}")


def _engine(url: sql.URL) -> sql.Engine:
    if url.get_backend_name() == "sqlite":
        return sql.create_engine(url, connect_args={"timeout": _SQLITE_BUSY_SECONDS})
    if url.get_backend_name() not in ("postgres", "postgresql"):
        raise ValueError("it must be a sqlite:// or a postgresql:// address.")
    return sql.create_engine(url.set(drivername="postgresql+psycopg"), pool_pre_ping=True)


def _prepare(connection: sql.Connection) -> int:
    """Create the tables in a new database, and give the version of its schema."""
    if connection.dialect.name == "postgresql":  # Several machines can start at once.
        connection.execute(sql.select(sql.func.pg_advisory_xact_lock(_SCHEMA_LOCK)))
    SCHEMA.create(connection, checkfirst=True)
    if version := connection.scalar(sql.select(SCHEMA.c.version)):
        return int(version)
    _metadata.create_all(connection)
    connection.execute(SCHEMA.insert().values(version=SCHEMA_VERSION))
    return SCHEMA_VERSION

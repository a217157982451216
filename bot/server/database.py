"""The server's own tables. They share a database with the jobs, so every machine sees the same."""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sql
from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Integer, LargeBinary, Table, Text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import InterfaceError, OperationalError, SQLAlchemyError, TimeoutError

from bot.errors import CozybotError
from bot.github.errors import TransientError

SCHEMA_VERSION = 1
_SCHEMA_LOCK = int.from_bytes(b"cozybot")
_SQLITE_BUSY_SECONDS = 30
_POOL: dict[str, Any] = {"pool_size": 8, "max_overflow": 12}
# So that a database that has vanished is an error and not a wait.
_POSTGRESQL_OPTIONS = {"connect_timeout": "5", "keepalives_idle": "10", "tcp_user_timeout": "30000"}
_metadata = sql.MetaData()


def _of_pull(name: str, *columns: sql.schema.SchemaItem) -> Table:
    keys = Column("repository", BigInteger, primary_key=True), Column("number", Integer, primary_key=True)
    return Table(name, _metadata, *keys, *columns)


SCHEMA = Table("cozybot_schema", _metadata, Column("version", Integer, nullable=False))
SERVERS = Table(
    "cozybot_servers", _metadata, Column("id", Text, primary_key=True), Column("beat", Text, nullable=False)
)
REPOSITORIES = Table(
    "cozybot_repositories",
    _metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("full_name", Text, nullable=False),
    Column("installation", BigInteger, nullable=False),
)
PULLS = _of_pull(
    "cozybot_pulls",
    Column("is_open", Boolean, nullable=False),
    Column("head", Text, nullable=False, index=True),
    Column("head_seen_at", BigInteger, nullable=False),
    Column("base_branch", Text, nullable=False),
    Column("noted_at", BigInteger, nullable=False),
    # A digest of the pull request as it was when a job last got to its end. None from the start of the next.
    Column("settled", Text),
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
COMMANDS = Table(
    "cozybot_commands",
    _metadata,
    Column("repository", BigInteger, primary_key=True),
    Column("comment", BigInteger, primary_key=True),
    Column("login", Text, nullable=False),
    Column("written_at", BigInteger, nullable=False),
)
OF_PULL = WAIVERS, APPROVALS, BACKPORTS, PULLS
OF_REPOSITORY = *OF_PULL, REPORTS, COMMANDS


class Database:
    def __init__(self, url: str) -> None:
        try:
            self.engine = _engine(sql.make_url(url))
            with self.engine.begin() as connection:
                version = _prepare(connection)
        except (SQLAlchemyError, ValueError) as error:
            raise unusable(error) from None
        if version != SCHEMA_VERSION:
            raise unusable(
                f"its schema is version {version}, and this cozybot knows version {SCHEMA_VERSION}."
            )

    @contextmanager
    def transaction(self) -> Iterator[sql.Connection]:
        with answering(), self.engine.begin() as connection:
            yield connection

    def put(self, table: Table, key: Mapping[str, object], values: Mapping[str, object]) -> None:
        """Insert the row or update it, in one statement."""
        dialect = sqlite if self.engine.dialect.name == "sqlite" else postgresql
        row = {**key, **values}
        with self.transaction() as connection:
            connection.execute(
                dialect.insert(table).values(row).on_conflict_do_update(index_elements=list(key), set_=row)
            )


@contextmanager
def answering() -> Iterator[None]:
    try:
        yield
    except (OperationalError, InterfaceError, TimeoutError) as error:
        reason = str(getattr(error, "orig", error)).partition("\n")[0]
        raise TransientError(f"The database did not answer: {reason}") from None


def unusable(cause: object) -> CozybotError:
    reason = str(cause).partition("\n")[0]
    return CozybotError(f"The database (COZYBOT_DATABASE_URL) cannot be opened: {reason}")


def _engine(url: sql.URL) -> sql.Engine:
    if url.get_backend_name() == "sqlite":
        engine = sql.create_engine(url, connect_args={"timeout": _SQLITE_BUSY_SECONDS}, **_POOL)
        sql.event.listen(engine, "connect", _tune_sqlite)
        return engine
    if url.get_backend_name() not in ("postgres", "postgresql"):
        raise ValueError("it must be a sqlite:// or a postgresql:// address.")
    url = url.set(drivername="postgresql+psycopg", query={**_POSTGRESQL_OPTIONS, **url.query})
    return sql.create_engine(url, pool_pre_ping=True, **_POOL)


def _tune_sqlite(connection: sqlite3.Connection, _: object) -> None:
    # With a write-ahead log, readers and the writer never wait for each other.
    connection.isolation_level = "IMMEDIATE"
    for pragma in "journal_mode=WAL", "foreign_keys=ON", "secure_delete=ON":
        connection.execute(f"PRAGMA {pragma}")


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

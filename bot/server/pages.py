"""HTML reports, each at an address that cannot be guessed and that expires."""

import gzip
import logging
import re
import secrets
import time
from dataclasses import dataclass
from datetime import timedelta

import sqlalchemy as sql

from bot.errors import CozybotError
from bot.github.app import App
from bot.github.model import Repository
from bot.server.database import REPORTS, Database

log = logging.getLogger(__name__)

MOST_PER_REPOSITORY = 2000


@dataclass(frozen=True)
class Pages:
    database: Database
    app: App
    public_url: str | None
    lifetime: timedelta

    def publish(self, repository: Repository, gzipped: bytes) -> str | None:
        """The page's address, if there can be one."""
        try:
            address = self._address()
            return address and f"{address}/reports/{self._store(repository, gzipped)}"
        except CozybotError as error:  # The verdict is worth more than its link.
            log.warning("the check gets no link: %s", error)
            return None

    def read(self, token: str) -> bytes | None:
        if not re.fullmatch(r"[\w-]+", token):
            return None
        query = sql.select(REPORTS.c.gzipped).where(
            REPORTS.c.token == token, REPORTS.c.expires_at > time.time()
        )
        with self.database.transaction() as connection:
            gzipped = connection.scalar(query)
        return gzip.decompress(gzipped) if gzipped else None

    def prune(self) -> None:
        newest_first = sql.func.row_number().over(
            partition_by=REPORTS.c.repository, order_by=REPORTS.c.expires_at.desc()
        )
        ranked = sql.select(REPORTS.c.token, newest_first.label("rank")).subquery()
        surplus = sql.select(ranked.c.token).where(ranked.c.rank > MOST_PER_REPOSITORY)
        with self.database.transaction() as connection:
            connection.execute(
                REPORTS.delete().where((REPORTS.c.expires_at <= time.time()) | REPORTS.c.token.in_(surplus))
            )

    def _address(self) -> str | None:
        if self.public_url:
            return self.public_url.rstrip("/")
        webhook = self.app.webhook_url
        return webhook.removesuffix("/webhook") if webhook.endswith("/webhook") else None

    def _store(self, repository: Repository, gzipped: bytes) -> str:
        token, expiry = secrets.token_urlsafe(32), time.time() + self.lifetime.total_seconds()
        with self.database.transaction() as connection:
            connection.execute(
                REPORTS.insert().values(
                    token=token, repository=repository.id, expires_at=expiry, gzipped=gzipped
                )
            )
        return token

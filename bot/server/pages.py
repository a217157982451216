"""HTML reports, each at an address that cannot be guessed and that expires."""

import gzip
import logging
import re
import secrets
import time
from dataclasses import dataclass
from datetime import timedelta

import sqlalchemy as sql

from bot.github.app import App
from bot.github.model import Repository
from bot.reports.html import html
from bot.server.database import REPORTS, Database
from rules.report import Report

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Pages:
    database: Database
    app: App
    public_url: str | None
    lifetime: timedelta

    def publish(self, repository: Repository, report: Report) -> str | None:
        """The page's address, if there can be one."""
        try:
            address = self._address()
            return address and f"{address}/reports/{self._store(repository, html(report))}"
        except Exception:  # The verdict is worth more than its link.
            log.exception("%s: no page for %s", repository.full_name, report.head)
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

    def _address(self) -> str | None:
        if self.public_url:
            return self.public_url.rstrip("/")
        webhook = self.app.webhook_url
        return webhook.removesuffix("/webhook") if webhook.endswith("/webhook") else None

    def _store(self, repository: Repository, page: str) -> str:
        token, now, gzipped = secrets.token_urlsafe(32), time.time(), gzip.compress(page.encode(), 5)
        expiry = now + self.lifetime.total_seconds()
        with self.database.transaction() as connection:
            connection.execute(REPORTS.delete().where(REPORTS.c.expires_at <= now))
            connection.execute(
                REPORTS.insert().values(
                    token=token, repository=repository.id, expires_at=expiry, gzipped=gzipped
                )
            )
        return token

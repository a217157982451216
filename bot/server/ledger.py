"""What the server remembers of each pull request. Unlike a comment, nobody on GitHub can edit it."""

import time
from dataclasses import dataclass
from typing import Any, NamedTuple

import sqlalchemy as sql

from bot.github.model import PullRequest, Repository
from bot.server.database import APPROVALS, BACKPORTS, PULLS, WAIVERS, Database
from rules.report import Waiver


class Waivable(NamedTuple):
    id: str
    rule: str
    fingerprint: str


class Seen(NamedTuple):
    """A pull request as its last job found and left it."""

    is_open: bool
    head: str
    head_seen_at: int
    outcome: str | None
    findings: tuple[Waivable, ...]


@dataclass(frozen=True)
class Ledger:
    database: Database

    def of(self, repository: Repository, number: int) -> "Entry":
        return Entry(self.database, repository.id, number)

    def open_at(self, repository: Repository, head: str, *, besides: int) -> list[int]:
        return self._open(repository, PULLS.c.head == head, PULLS.c.number != besides)

    def behind(self, repository: Repository, branch: str, tip: str) -> list[int]:
        """The open pull requests into `branch` that have no verdict on this tip."""
        return self._open(repository, PULLS.c.base_branch == branch, PULLS.c.base.is_distinct_from(tip))

    def _open(self, repository: Repository, *conditions: sql.ColumnElement[bool]) -> list[int]:
        query = sql.select(PULLS.c.number).where(
            PULLS.c.repository == repository.id, PULLS.c.is_open, *conditions
        )
        with self.database.transaction() as connection:
            return list(connection.scalars(query.order_by(PULLS.c.number.desc())))


@dataclass(frozen=True)
class Entry:
    """One pull request. Each table is written from one queue, whose jobs for it run in turn."""

    database: Database
    repository: int
    number: int

    def seen(self) -> Seen | None:
        for row in self._rows(PULLS):
            findings = tuple(Waivable(*each) for each in row.findings or ())
            return Seen(row.is_open, row.head, row.head_seen_at, row.outcome, findings)
        return None

    def note(self, pull: PullRequest) -> None:
        seen = self.seen()
        since = seen.head_seen_at if seen and seen.head == pull.head else int(time.time())
        # With no base, a push to the base branch during this job checks the pull request again.
        state = {"is_open": pull.is_open, "head": pull.head, "base_branch": pull.base_branch, "base": None}
        self._put(PULLS, {}, head_seen_at=since, **state)

    def record(self, base: str | None, outcome: str, findings: tuple[Waivable, ...]) -> None:
        self._put(PULLS, {}, base=base, outcome=outcome, findings=findings)

    def waivers(self) -> tuple[Waiver, ...]:
        return tuple(Waiver(row.fingerprint, row.login, row.reason) for row in self._rows(WAIVERS))

    def waive(self, waiver: Waiver) -> None:
        self._put(WAIVERS, {"fingerprint": waiver.fingerprint}, login=waiver.by, reason=waiver.reason)

    def is_approved(self, head: str) -> bool:
        return any(row.head == head for row in self._rows(APPROVALS))

    def approve(self, head: str) -> None:
        self._put(APPROVALS, {"head": head})

    def backports(self) -> list[str]:
        return sorted(row.branch for row in self._rows(BACKPORTS))

    def add_backport(self, branch: str) -> None:
        self._put(BACKPORTS, {"branch": branch})

    def _rows(self, table: sql.Table) -> list[Any]:
        with self.database.transaction() as connection:
            return list(
                connection.execute(table.select().filter_by(repository=self.repository, number=self.number))
            )

    def _put(self, table: sql.Table, key: dict[str, str], **values: object) -> None:
        whole_key = {"repository": self.repository, "number": self.number, **key}
        row = {**whole_key, **values}
        with self.database.transaction() as connection:
            if not connection.execute(table.update().filter_by(**whole_key).values(row)).rowcount:
                connection.execute(table.insert().values(row))

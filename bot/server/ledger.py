"""What the server remembers of each pull request. Unlike a comment, nobody on GitHub can edit it."""

import hashlib
import json
import time
from dataclasses import dataclass
from typing import Any, NamedTuple

import sqlalchemy as sql

from bot.github.model import PullRequest, Repository
from bot.github.triggers import Commanded
from bot.server.database import APPROVALS, BACKPORTS, COMMANDS, OF_PULL, PULLS, WAIVERS, Database
from bot.server.verdict import PROVISIONAL, Waivable
from rules.report import Waiver

KEEP_CLOSED_SECONDS = 90 * 86400
HOUR = 3600


def state_of(pull: PullRequest) -> str:
    """A digest of what a pull request's own events can change about its verdict."""
    facts = pull.head, pull.base_branch, pull.description, sorted(pull.labels)
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


class Seen(NamedTuple):
    """A pull request as its last job found and left it."""

    is_open: bool
    head: str
    head_seen_at: int
    outcome: str | None
    findings: tuple[Waivable, ...]
    settled: str | None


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

    def is_base(self, repository: Repository, branch: str) -> bool:
        """Closed pull requests count too: a push to a release branch is often the merge of its only one."""
        query = sql.select(PULLS.c.number).filter_by(repository=repository.id, base_branch=branch)
        with self.database.transaction() as connection:
            return connection.scalar(query.limit(1)) is not None

    def settled(self, repository: Repository) -> dict[int, str | None]:
        """For each open pull request, the state that has its final verdict, if any."""
        query = sql.select(PULLS.c.number, PULLS.c.settled, PULLS.c.outcome)
        with self.database.transaction() as connection:
            rows = connection.execute(query.filter_by(repository=repository.id, is_open=True))
            return {row.number: None if row.outcome == PROVISIONAL else row.settled for row in rows}

    def commenters(self, comment: Commanded) -> list[str]:
        """Who wrote each of the other comments that were answered in the hour before this one."""
        query = sql.select(COMMANDS.c.login).where(
            COMMANDS.c.repository == comment.repository.id,
            COMMANDS.c.comment != comment.comment_id,
            COMMANDS.c.written_at > comment.written_at - HOUR,
        )
        with self.database.transaction() as connection:
            return list(connection.scalars(query))

    def count(self, comment: Commanded) -> None:
        key = {"repository": comment.repository.id, "comment": comment.comment_id}
        self.database.put(COMMANDS, key, {"login": comment.commenter, "written_at": comment.written_at})

    def prune(self) -> None:
        now = int(time.time())
        long_closed = (
            sql.select(PULLS.c.repository, PULLS.c.number)
            .where(~PULLS.c.is_open, PULLS.c.noted_at < now - KEEP_CLOSED_SECONDS)
            .correlate(None)
        )
        with self.database.transaction() as connection:
            connection.execute(COMMANDS.delete().where(COMMANDS.c.written_at < now - HOUR))
            for table in OF_PULL:
                connection.execute(
                    table.delete().where(sql.tuple_(table.c.repository, table.c.number).in_(long_closed))
                )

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
            return Seen(row.is_open, row.head, row.head_seen_at, row.outcome, findings, row.settled)
        return None

    def note(self, pull: PullRequest) -> None:
        seen = self.seen()
        since = seen.head_seen_at if seen and seen.head == pull.head else int(time.time())
        # With no base, a push to the base branch during this job checks the pull request again.
        state = {"is_open": pull.is_open, "head": pull.head, "base_branch": pull.base_branch, "base": None}
        self._put(PULLS, {}, head_seen_at=since, noted_at=int(time.time()), settled=None, **state)

    def record(self, base: str | None, outcome: str, findings: tuple[Waivable, ...]) -> None:
        self._update(base=base, outcome=outcome, findings=findings)

    def close(self) -> None:
        self._update(is_open=False, settled=None)

    def settle(self, pull: PullRequest) -> None:
        self._update(settled=state_of(pull))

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
        self.database.put(table, {"repository": self.repository, "number": self.number, **key}, values)

    def _update(self, **values: object) -> None:
        with self.database.transaction() as connection:
            connection.execute(
                PULLS.update().filter_by(repository=self.repository, number=self.number).values(values)
            )

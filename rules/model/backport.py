"""What picking a change onto a release branch would do."""

import re
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from rules.model.platform import Unchecked

if TYPE_CHECKING:
    from rules.report import Finding


class Outcome(StrEnum):
    CLEAN = "clean"
    CONFLICT = "conflict"
    # One commit changes nothing on the target, which stops a backport as a conflict does.
    EMPTY = "empty"
    ALREADY_APPLIED = "already-applied"


class Commit(NamedTuple):
    id: str
    parents: tuple[str, ...]
    subject: str

    @property
    def name(self) -> str:
        """The pull request that it merged, where its subject says so, or else its short id."""
        found = re.search(r"^Merge pull request (#\d+)|\((#\d+)\)$", self.subject)
        return found[1] or found[2] if found else self.id[:9]


class Conflict(NamedTuple):
    path: str
    # Git's own name for it, such as "content" or "modify/delete".
    kind: str


class Backport(Struct, frozen=True, kw_only=True):
    target: str
    outcome: Outcome
    # The commit that conflicts or is empty.
    stopped_at: Commit | None = None
    conflicts: tuple[Conflict, ...] = ()
    # Earlier changes on the base that the target lacks and that touch those lines, oldest first.
    prerequisites: tuple[Commit, ...] = ()
    # Whether the change was seen to pick without a conflict after them.
    proven: bool = False
    # Shell commands that do the backport by hand.
    commands: tuple[str, ...] = ()
    # What the pick breaks and repairs on the target, each at its own level.
    findings: tuple["Finding", ...] = ()
    unchecked: tuple[Unchecked, ...] = ()

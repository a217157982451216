"""What picking a change onto a release branch would do."""

from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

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
    subject: str


class Conflict(NamedTuple):
    path: str
    # Git's own name for it, such as "content" or "modify/delete".
    kind: str


class Prerequisite(NamedTuple):
    """An earlier change on the base that the target lacks."""

    commit: Commit
    pull: int | None
    is_merge: bool


@dataclass(frozen=True, kw_only=True)
class Backport:
    target: str
    outcome: Outcome
    # The commit that conflicts or is empty.
    stopped_at: Commit | None = None
    conflicts: tuple[Conflict, ...] = ()
    # Those that touch the conflicting lines, oldest first.
    prerequisites: tuple[Prerequisite, ...] = ()
    # Whether the change was seen to pick without a conflict after them.
    proven: bool = False
    # Shell commands that do the backport by hand.
    commands: tuple[str, ...] = ()
    # What a clean pick breaks and repairs on the target, each at its own level.
    findings: tuple["Finding", ...] = ()
    unchecked: tuple[Unchecked, ...] = ()

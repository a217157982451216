"""The verdict, as every output format reads it."""

import hashlib
from enum import StrEnum
from typing import Literal, NamedTuple

from msgspec import Struct, field

from rules.model.backport import Backport
from rules.model.location import Location
from rules.model.manifest import Manifest
from rules.model.platform import Unchecked
from rules.rule import Level, Patch


class Status(StrEnum):
    NEW = "new"
    FIXED = "fixed"
    EXISTING = "existing"


class Anchor(NamedTuple):
    """A line of the head commit, which is what GitHub counts in."""

    path: str
    line: int
    # Whether the pull request's diff shows it, so that a review comment can stand there.
    in_diff: bool
    # The lines to put in its place, where that is the whole fix.
    suggestion: str | None = None


class Waiver(NamedTuple):
    fingerprint: str
    by: str
    reason: str


class Finding(Struct, frozen=True, kw_only=True):
    id: str
    rule: str
    level: Level
    status: Status
    message: str
    help: str
    edit: str
    patch: Patch | None
    presets: tuple[str, ...]
    # In the base for a fixed finding, and in the merge result otherwise.
    location: Location | None
    # The options that expose it, where no preset has it as it is.
    options: tuple[str, ...] = ()
    anchor: Anchor | None = None
    waiver: Waiver | None = None

    @property
    def fingerprint(self) -> str:
        """Like the id it survives a rebase, but it changes when what the finding says does."""
        said = self.id, self.level.name, self.presets, self.message
        return hashlib.sha256(repr(said).encode()).hexdigest()[:16]

    @property
    def blocks(self) -> bool:
        return self.status is Status.NEW and self.level is Level.ERROR and self.waiver is None


class Ignored(NamedTuple):
    finding: Finding
    reason: str


class ReleaseChange(Struct, frozen=True):
    namespace: str
    name: str
    change: Literal["added", "removed", "changed"]
    # The objects that were added, removed or changed, as "Kind name".
    objects: tuple[str, ...]
    presets: tuple[str, ...] = ()


class Edge(Struct, frozen=True):
    """`source` waits for `target`."""

    between: Literal["packages", "releases"]
    source: str
    target: str
    change: Literal["added", "removed", "unchanged"]
    presets: tuple[str, ...] = ()


class TolerationChange(Struct, frozen=True):
    release: str
    workload: str
    # None where the workload does not exist on that side.
    before: tuple[str, ...] | None
    after: tuple[str, ...] | None
    presets: tuple[str, ...] = ()


class ObjectChange(Struct, frozen=True, eq=False):
    """Both sides of one object, still encoded: only a format that shows the difference pays for it."""

    release: str
    before: Manifest | None
    after: Manifest | None
    presets: tuple[str, ...] = ()

    @property
    def manifest(self) -> Manifest:
        either = self.after or self.before
        assert either
        return either

    @property
    def _content(self) -> tuple[object, ...]:
        """Equal manifests need not be one object, so they are compared by digest."""
        return (
            self.release,
            self.before and self.before.digest,
            self.after and self.after.digest,
            self.presets,
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ObjectChange) and self._content == other._content

    def __hash__(self) -> int:
        return hash(self._content)


class Graph(Struct, frozen=True):
    """What waits for what after the merge."""

    edges: tuple[Edge, ...] = ()
    # The packages, or without packages the releases, whose output the change alters.
    touched: frozenset[str] = frozenset()


class Changes(Struct, frozen=True):
    releases: tuple[ReleaseChange, ...] = ()
    edges: tuple[Edge, ...] = ()
    # Unchanged edges that touch the changed ones.
    neighbourhood: tuple[Edge, ...] = ()
    tolerations: tuple[TolerationChange, ...] = ()
    identical_presets: tuple[str, ...] = ()
    objects: tuple[ObjectChange, ...] = ()
    graph: Graph = Graph()


class Report(Struct, frozen=True, kw_only=True):
    base: str
    head: str
    findings: tuple[Finding, ...] = ()
    changes: Changes = field(default_factory=Changes)
    backports: tuple[Backport, ...] = ()
    unchecked: tuple[Unchecked, ...] = ()
    # Files in which the head conflicts with the base. The head was then compared with the merge base.
    conflicts: tuple[str, ...] = ()
    # New findings that `.cozybot.yaml` leaves out of the verdict.
    ignored: tuple[Ignored, ...] = ()
    # Errors are reported, and do not block.
    advisory: bool = False

    @property
    def conclusion(self) -> Literal["success", "failure"]:
        blocked = not self.advisory and any(finding.blocks for finding in self.findings)
        return "failure" if blocked else "success"

    @property
    def noteworthy(self) -> bool:
        """Whether it earns a comment on the pull request."""
        news = any(finding.status is not Status.EXISTING for finding in self.findings)
        return news or bool(self.changes.edges or self.changes.tolerations or self.backports)

    def having(self, status: Status) -> list[Finding]:
        return [finding for finding in self.findings if finding.status is status]

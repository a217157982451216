"""The other branches that releases are made from."""

from msgspec import Struct

from rules.model.backport import Backport
from rules.model.platform import Migrations, Unchecked


class ReleaseLines(Struct, frozen=True, kw_only=True):
    # By branch, oldest first: the lines that a cluster on this release branch can upgrade to.
    # Read only where the change edits a migration on a release branch.
    newer: dict[str, Migrations] = {}

    # The rest depends on the change's own findings, and is filled in once they are known.
    backports: tuple[Backport, ...] = ()
    # Targets that were asked for and could not be tried.
    untried: tuple[Unchecked, ...] = ()
    # The ids of the findings that are new on the base.
    reported: frozenset[str] = frozenset()
    # Maintained branches with a fault that the change repairs, each with the label that picks onto it.
    affected: dict[str, str | None] = {}

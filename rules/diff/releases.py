"""Releases that a change adds, removes or alters."""

from collections.abc import Iterator

from rules.diff.pairs import PresetPair, Twins, changed_objects
from rules.model.release import Role
from rules.report import ReleaseChange


def changed_releases(pair: PresetPair) -> Iterator[ReleaseChange]:
    for key, old, new in compared_releases(pair):
        if old is None:
            yield ReleaseChange(*key, "added", ())
        elif new is None:
            yield ReleaseChange(*key, "removed", ())
        elif objects := tuple(str(now or was) for was, now in changed_objects(old, new)):
            yield ReleaseChange(*key, "changed", objects)


def compared_releases(pair: PresetPair) -> Iterator[Twins]:
    """A spare release is in no cluster, so its coming or going is no change."""
    for key, old, new in pair.changed:
        if (old and new) or not any(side and side.role is Role.SPARE for side in (old, new)):
            yield key, old, new

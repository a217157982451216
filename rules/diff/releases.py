"""Releases that a change adds, removes or alters."""

from collections.abc import Iterator

from rules.diff.pairs import PresetPair, changed_objects
from rules.model.release import Role
from rules.report import ReleaseChange


def changed_releases(pair: PresetPair) -> Iterator[ReleaseChange]:
    for key, old, new in pair.releases():
        if not (old and new) and any(side and side.role is Role.SPARE for side in (old, new)):
            continue
        if old is None:
            yield ReleaseChange(*key, "added", ())
        elif new is None:
            yield ReleaseChange(*key, "removed", ())
        elif objects := tuple(str(now or was) for was, now in changed_objects(old, new)):
            yield ReleaseChange(*key, "changed", objects)

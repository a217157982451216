"""Releases that a change adds, removes or alters."""

from collections.abc import Iterator

from rules.diff.pairs import PresetPair, changed_objects
from rules.report import ReleaseChange


def changed_releases(pair: PresetPair) -> Iterator[ReleaseChange]:
    for key, old, new in pair.releases():
        if old is None:
            yield ReleaseChange(*key, "added", ())
        elif new is None:
            yield ReleaseChange(*key, "removed", ())
        elif objects := tuple(str(now or was) for was, now in changed_objects(old, new)):
            yield ReleaseChange(*key, "changed", objects)

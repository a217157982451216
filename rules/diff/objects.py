"""Objects that a change adds, removes or alters."""

from collections.abc import Iterator

from rules.diff.pairs import PresetPair, changed_objects
from rules.diff.releases import compared_releases
from rules.report import ObjectChange


def object_changes(pair: PresetPair) -> Iterator[ObjectChange]:
    for key, old, new in compared_releases(pair):
        yield from (ObjectChange(str(key), was, now) for was, now in changed_objects(old, new))

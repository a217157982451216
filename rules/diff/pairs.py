"""Lines up the presets, releases and objects of the two sides."""

from collections.abc import Iterator
from typing import NamedTuple

from rules.model.change import Change
from rules.model.manifest import Manifest
from rules.model.preset import Preset
from rules.model.release import Release, ReleaseKey


class PresetPair(NamedTuple):
    label: str
    option: str | None
    old: Preset | None
    new: Preset | None

    @property
    def comparable(self) -> bool:
        """Whether every release either rendered on both sides or failed alike on both."""
        return all(
            (old and old.failure) == (new and new.failure) for _, old, new in self._all_releases()
        ) and not any(preset and preset.root.failure for preset in (self.old, self.new))

    def releases(self) -> Iterator[tuple[ReleaseKey, Release | None, Release | None]]:
        """Without those that did not render, of which nothing can be said."""
        for key, old, new in self._all_releases():
            if old and new and self.old and self.new and self.old.unseen(key) != self.new.unseen(key):
                continue
            if not (_hidden(old, self.new) or _hidden(new, self.old)):
                yield key, old, new

    def _all_releases(self) -> Iterator[tuple[ReleaseKey, Release | None, Release | None]]:
        # Under an option, a side without it is the plain preset, which has been compared already.
        sides = [side for side in (self.old, self.new) if side and side.option == self.option]
        old, new = (side.releases if side else {} for side in (self.old, self.new))
        for key in sorted({release.key for side in sides for release in side.judged}):
            yield key, old.get(key), new.get(key)


def _hidden(release: Release | None, other: Preset | None) -> bool:
    """Whether the other side failed to render this release, or the one that would have declared it."""
    if release is None or other is None:
        return False
    if twin := other.releases.get(release.key):
        return twin.failure is not None
    parent = other.releases.get(release.parent) if release.parent else None
    return bool(other.root.failure or (parent and parent.failure))


def preset_pairs(change: Change) -> Iterator[PresetPair]:
    """Plain presets first."""
    presets = {**change.base.presets, **change.head.presets}.values()
    for preset in sorted(presets, key=lambda each: each.option is not None):
        old, new = change.base.counterpart(preset), change.head.counterpart(preset)
        yield PresetPair(preset.label, preset.option, old, new)


def changed_objects(
    old: Release | None, new: Release | None
) -> Iterator[tuple[Manifest | None, Manifest | None]]:
    """The objects of one release that were added, removed or changed."""
    if old and new and old.render.digests == new.render.digests:
        return
    before, after = (
        {(each.kind, each.name, each.namespace, each.group): each for each in (side.objects if side else ())}
        for side in (old, new)
    )
    for key in sorted(before.keys() | after.keys()):
        was, now = before.get(key), after.get(key)
        if not (was and now and was.digest == now.digest):
            yield was, now

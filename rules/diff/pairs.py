"""Lines up the presets, releases and objects of the two sides."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from msgspec import Struct

from rules.model.change import Change
from rules.model.manifest import Manifest
from rules.model.preset import Preset
from rules.model.release import Release, ReleaseKey

Twins = tuple[ReleaseKey, Release | None, Release | None]


class PresetPair(Struct, frozen=True, eq=False, dict=True):
    label: str
    option: str | None
    old: Preset | None
    new: Preset | None

    @property
    def comparable(self) -> bool:
        """Whether every release either rendered on both sides or failed alike on both."""
        return all((old and old.failure) == (new and new.failure) for _, old, new in self.unlike) and not any(
            preset and preset.root.failure for preset in (self.old, self.new)
        )

    @cached_property
    def twins(self) -> list[Twins]:
        # Under an option, a side without it is the plain preset, which has been compared already.
        sides = [side for side in (self.old, self.new) if side and side.option == self.option]
        old, new = (side.releases if side else {} for side in (self.old, self.new))
        keys = {release.key for side in sides for release in side.judged}
        return [(key, old.get(key), new.get(key)) for key in keys]

    @cached_property
    def unlike(self) -> list[Twins]:
        """Those that are declared or rendered differently, or that one side lacks."""
        return [(key, old, new) for key, old, new in self.twins if old is not new and not alike(old, new)]

    @cached_property
    def changed(self) -> list[Twins]:
        """The few that a comparison has to look at."""
        return list(self.visible(self.unlike))

    def visible(self, twins: Iterable[Twins]) -> Iterator[Twins]:
        """In order, and without those that did not render, of which nothing can be said."""
        for key, old, new in sorted(twins, key=lambda each: each[0]):
            if old and new and self.old and self.new and self.old.unseen(key) != self.new.unseen(key):
                continue
            if not (_hidden(old, self.new) or _hidden(new, self.old)):
                yield key, old, new


def alike(old: Release | None, new: Release | None) -> bool:
    if old is new or old is None or new is None:
        return old is new
    return (
        (old.render is new.render or (old.render.digests, old.failure) == (new.render.digests, new.failure))
        and old.chart == new.chart
        and placing(old) == placing(new)
    )


def placing(release: Release) -> tuple[object, ...]:
    """Where and when it is installed."""
    return release.target, release.role, release.remote, release.parent, release.depends_on


def adds_nothing(base: Preset, head: Preset, key: ReleaseKey) -> bool:
    """Whether an option shows no more of a release's upgrade than the preset without it does."""
    if not (base.unchanged and head.unchanged and key in base.releases):
        return False
    # No running cluster has set an option for a release that it did not affect.
    if base.unchanged.releases.get(key) is base.releases[key]:
        return True
    sides = [preset.releases.get(key) for preset in (base, head, base.unchanged, head.unchanged)]
    digests = [each.render.digests for each in sides if each and not each.failure]
    return len(digests) == len(sides) and digests[0] ^ digests[1] == digests[2] ^ digests[3]


def _hidden(release: Release | None, other: Preset | None) -> bool:
    """Whether the other side failed to render this release, or the one that would have declared it."""
    if release is None or other is None:
        return False
    if twin := other.releases.get(release.key):
        return twin.failure is not None
    parent = other.releases.get(release.parent) if release.parent else None
    return bool(other.root.failure or (parent and parent.failure))


def preset_pairs(change: Change) -> list[PresetPair]:
    """Plain presets first."""
    return change.derived(_preset_pairs)


def _preset_pairs(change: Change) -> list[PresetPair]:
    presets = {**change.base.presets, **change.head.presets}.values()
    return [
        PresetPair(each.label, each.option, change.base.counterpart(each), change.head.counterpart(each))
        for each in sorted(presets, key=lambda each: each.option is not None)
    ]


def edited_folders(change: Change) -> set[str]:
    return {path[:end] for path in change.paths for end, letter in enumerate(path) if letter == "/"}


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

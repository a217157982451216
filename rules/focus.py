"""Spares a rule the releases that a change cannot reach.

A Release that both sides share was declared and rendered alike, from files that the change leaves alone.
Unless another release offers it something, it has the same problems on both sides, and none is listed.
"""

from typing import NamedTuple

from msgspec.structs import replace

from rules.diff import touched_releases
from rules.diff.pairs import placing
from rules.model.change import Change
from rules.model.derived import kept
from rules.model.platform import Platform
from rules.model.preset import Preset
from rules.model.release import Release
from rules.rule import Rule, Side


class _Narrowed(NamedTuple):
    # Rules judge only what each preset does not share with its twin.
    change: Change
    # Both versions of those releases.
    unshared: list[Release]


def concerns(rule: Rule, change: Change) -> bool:
    """If it does, it must judge everything, since one finding joins the problems of many releases."""
    if rule.offer is None or not (narrowed := _narrowed(change)) or any(map(rule.offer, narrowed.unshared)):
        return True
    few = narrowed.change
    try:
        return any(True for platform in (few.head, few.base) for _ in rule.check(Side(platform, few)))
    except Exception:  # the full run reports the crash
        return True


@kept
def _narrowed(change: Change) -> _Narrowed | None:
    """None unless the platform keeps its shape."""
    base, head = change.base, change.head
    if [each.name for each in base.plain_presets] != [each.name for each in head.plain_presets]:
        return None
    few = replace(change, base=_beside(base, head), head=_beside(head, base))
    if head.profile.manifest.flux_file in change.paths or not all(map(_keeps_shape, few.head.plain_presets)):
        return None
    presets = *few.base.plain_presets, *few.head.plain_presets
    # An old problem is listed for a release that differs in any preset or option.
    touched = touched_releases(change)
    if any((touched - {release.key for release in each.judged}) & each.releases.keys() for each in presets):
        return None
    return _Narrowed(few, [release for preset in presets for release in preset.judged])


def _beside(platform: Platform, other: Platform) -> Platform:
    plain = {each.name: each.beside(other.presets[each.name]) for each in platform.plain_presets}
    return replace(platform, presets=platform.presets | plain)


def _keeps_shape(new: Preset) -> bool:
    old = new.unchanged
    assert old
    return (
        old.root is new.root
        and old.releases.keys() == new.releases.keys()
        and _declarations(old) == _declarations(new)
        and all(_stays_in_place(old.releases[each.key], each) for each in new.judged)
    )


def _declarations(preset: Preset) -> tuple[object, ...]:
    given = [(each.namespace, each.stored) for each in preset.given_objects]
    return preset.packages, preset.sources, preset.malformed, given


def _stays_in_place(old: Release, new: Release) -> bool:
    return not (old.failure or new.failure) and (placing(old), old.package) == (placing(new), new.package)

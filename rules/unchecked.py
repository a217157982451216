"""Lists what a verdict does not cover."""

from collections.abc import Iterator

from rules.model.platform import Platform, Unchecked
from rules.model.preset import Preset
from rules.model.release import Cause, Role


def unchecked(head: Platform, base: Platform | None = None) -> tuple[Unchecked, ...]:
    gaps = dict(_gaps(head))
    for what, why in _gaps(base) if base else ():
        if what not in gaps:
            gaps[f"{what}, at the base"] = why
    return tuple(Unchecked(what, why) for what, why in sorted(gaps.items()))


def _gaps(platform: Platform) -> Iterator[Unchecked]:
    yield from platform.skipped
    for preset in platform.presets.values():
        yield from _preset_gaps(preset)


def _preset_gaps(preset: Preset) -> Iterator[Unchecked]:
    for release in (each for each in preset.judged if each.render.omissions or each.render.failure):
        what = f"preset {preset.label}" if release.role is Role.ROOT else f"release {release}"
        yield from (Unchecked(f"part of {what}", omission) for omission in release.render.omissions)
        # An option that a chart refuses on purpose leaves nothing to check.
        if (failure := release.failure) and not (preset.option and failure.cause is Cause.REFUSED):
            yield Unchecked(what, failure.reason)

"""Picks the options to try, one at a time. A check tries those that the change bears on."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from bot.layouts.edits import Edits, names
from bot.layouts.layout import Layout, OptionalPackage
from bot.layouts.setup import Setup
from bot.layouts.switches import Switch, switches
from bot.yaml11 import merge, nested
from rules.model.manifest import dig
from rules.model.platform import Unchecked
from rules.model.preset import Preset
from rules.model.release import Release, Role
from rules.words import count


class Option(NamedTuple):
    preset: str
    # Gives one side's setup with the option flipped.
    flip: Callable[[Layout, Setup], Setup]


def options(
    layout: Layout, presets: Sequence[Preset], edits: Edits | None
) -> tuple[list[Option], tuple[Unchecked, ...]]:
    """The options, and what the budget leaves out. With no edits, all but the switches of single charts."""
    setups = {setup.preset: setup for setup in layout.setups()}
    rendered = [(setups[preset.name], preset) for preset in presets if not preset.root.failure]
    chosen = [*_optional_packages(layout, rendered, edits), *_platform_switches(layout, rendered, edits)]
    found = (
        sorted(_chart_switches(layout, presets, edits), key=lambda each: not each[2].edited) if edits else []
    )
    budget = layout.profile.options.budget
    chosen += [
        Option(preset, partial(_switched, release, switch)) for preset, release, switch in found[:budget]
    ]
    why = f"the changed files read more options than the {budget} that a check tries"
    return chosen, (Unchecked(count(len(found) - budget, "option"), why),) if len(found) > budget else ()


def _optional_packages(
    layout: Layout, rendered: list[tuple[Setup, Preset]], edits: Edits | None
) -> Iterator[Option]:
    """Each in the first preset that leaves it out, unless another preset has it anyway."""
    seen = {name for _, preset in rendered for name in preset.packages}
    for setup, preset in rendered:
        for package in layout.optional(setup, preset, seen):
            if package.name not in seen and (
                edits is None or _bears_on(package, edits, layout.profile.root_chart)
            ):
                yield Option(setup.preset, partial(_enabled, package.name))
            seen.add(package.name)


def _bears_on(package: OptionalPackage, edits: Edits, root_chart: str) -> bool:
    lines = edits.lines(f"{root_chart}/templates")
    return (
        any(names(package.name, text) for text in edits.files(root_chart).values())
        or any(names(each, lines) for each in package.depends_on)
        or edits.touch(package.inputs)
    )


def _platform_switches(
    layout: Layout, rendered: list[tuple[Setup, Preset]], edits: Edits | None
) -> Iterator[Option]:
    """Each bundle and cluster-wide switch, in the first preset that has it on and the first with it off."""
    profile = layout.profile
    seen = set()
    for setup, preset in rendered:
        values = layout.root_values(setup)
        bundles = dig(values, *profile.options.bundles_key.split("."))
        keys = []
        if isinstance(bundles, dict) and (edits is None or edits.files(profile.root_chart)):
            keys += [f"{profile.options.bundles_key}.{name}.enabled" for name in bundles]
        for name, key in profile.options.cluster_switches.items():
            if edits is None or names(name, edits.lines(profile.packages_folder)):
                keys.append(key)
        for key in keys:
            if isinstance(current := dig(values, *key.split(".")), bool) and (key, current) not in seen:
                seen.add((key, current))
                yield Option(
                    setup.preset, partial(_switched, preset.root, Switch(key, not current, edited=True))
                )


def _chart_switches(
    layout: Layout, presets: Sequence[Preset], edits: Edits
) -> Iterator[tuple[str, Release, Switch]]:
    """For the first release of each chart."""
    profile = layout.profile
    charts = set()
    for preset in presets:
        for release in preset.releases.values():
            if (chart := release.chart) and chart.path not in charts and not release.failure:
                charts.add(chart.path)
                found = (
                    switches(chart, release.values, layout.files, edits) if edits.touch_chart(chart) else ()
                )
                for switch in dict.fromkeys(found):
                    is_bundle = release.role is Role.ROOT and switch.key.startswith(
                        f"{profile.options.bundles_key}."
                    )
                    yield from () if is_bundle else [(preset.name, release, switch)]


def _enabled(name: str, layout: Layout, setup: Setup) -> Setup:
    return layout.switched_on(setup, name)


def _switched(release: Release, switch: Switch, layout: Layout, setup: Setup) -> Setup:
    values = nested(switch.key, switch.value)
    if release.role is Role.ROOT:
        return replace(setup, values=merge(setup.values, values), option=str(switch))
    return replace(setup, overrides={release.key: values}, option=f"{switch} in {release}")

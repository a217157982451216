"""A Package or PackageSource names something that does not exist.

That is a dependency, source, variant, component, chart path, library or values file. Every
PackageSource is read. It is an error where a preset installs the variant, and a warning elsewhere.

Fails:

    dependsOn: [acme.netwrok]

Passes:

    dependsOn: [acme.network]
"""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import NamedTuple

from rules import offers
from rules.graph.waiting import has_own_packages
from rules.model.location import Location
from rules.model.package import Package, Variant
from rules.model.preset import Preset
from rules.rule import Level, Problem, Side, Victims, side_rule
from rules.words import quote


class Unknown(NamedTuple):
    what: str
    name: str
    location: Location
    known: Iterable[str] = ()
    # Set where the name means the same to every source, so that all who use it share one finding.
    shared: bool = False


@side_rule("graph/unknown-reference", offers.nothing)
def rule(side: Side) -> Iterator[Problem]:
    for preset in filter(has_own_packages, side.platform.presets.values()):
        for package in preset.packages.values():
            for unknown in _in_package(package, preset):
                yield _problem(unknown, package.name, Level.ERROR, preset)
    # Every preset renders the same sources, but its root chart may have failed.
    for preset in [each for each in side.platform.plain_presets if each.sources and has_own_packages(each)][
        :1
    ]:
        for source in preset.sources.values():
            for variant in source.variants.values():
                for unknown in _in_variant(variant, variant.depends_on, preset):
                    yield _problem(unknown, source.name, Level.WARNING, None)


def _in_package(package: Package, preset: Preset) -> Iterator[Unknown]:
    source = preset.sources.get(package.name)
    if package.variant:
        yield from _in_variant(package.variant, package.depends_on, preset)
    elif source:
        yield Unknown(
            "variant", package.variant_name, package.location.at("spec", "variant"), source.variants
        )
    elif not _unreadable(package.name, preset):
        yield Unknown("PackageSource", package.name, package.location, preset.sources, shared=True)


def _in_variant(variant: Variant, depends_on: Iterable[str], preset: Preset) -> Iterator[Unknown]:
    for name in depends_on:
        if name not in preset.sources and name not in preset.packages and not _unreadable(name, preset):
            yield Unknown(
                "package", name, variant.location.at("dependsOn", name), preset.sources, shared=True
            )
    yield from (Unknown(*missing, shared=True) for missing in variant.missing_paths)
    installed = [name for name, component in variant.components.items() if component.release]
    for component in variant.components.values():
        for name in component.libraries:
            if name not in variant.libraries:
                yield Unknown("library", name, component.location.at("libraries", name), variant.libraries)
        for name in component.depends_on:
            if name not in installed:
                yield Unknown(
                    "installed component",
                    name,
                    component.location.at("install", "dependsOn", name),
                    installed,
                )


def _unreadable(name: str, preset: Preset) -> bool:
    return any(each.name == name for each in preset.malformed)


def _problem(unknown: Unknown, user: str, level: Level, preset: Preset | None) -> Problem:
    nearest = get_close_matches(unknown.name, sorted(unknown.known), n=1, cutoff=0.8)
    return Problem(
        key=(unknown.what, unknown.name, "" if unknown.shared else user),
        level=level,
        message=f"There is no {unknown.what} {quote(unknown.name)}.",
        help=f"Did you mean {quote(nearest[0])}?"
        if nearest
        else f"Add the {unknown.what}, or stop naming it.",
        location=unknown.location,
        victims=Victims("It is needed by", (user,)),
        preset=preset,
    )

"""The `dependsOn` line that orders one release after another, if such a line is safe."""

from itertools import product

from rules.graph.waiting import package_waiters
from rules.model.declarations import waits_for_pods
from rules.model.package import Package
from rules.model.platform import Platform
from rules.model.preset import Preset
from rules.model.release import Release, Role
from rules.rule import Patch, Remedy
from rules.words import listing, quote

_CHECKED = "That adds no cycle, and every preset stays closed."


def remedy(platform: Platform, preset: Preset, consumer: Release, provider: Release) -> Remedy:
    waiter, awaited = preset.outermost(consumer), preset.outermost(provider)
    if waiter is awaited or waiter.role is not Role.INSTALLED:
        waiter, awaited = consumer, provider
    package, wanted = _package(waiter, preset), _package(awaited, preset)
    affected = [each for each in platform.plain_presets if _has(each, waiter, package)] or [preset]
    if any(_makes_cycle(each, waiter, awaited) for each in affected):
        return Remedy(
            f"A `dependsOn` would make a cycle. Move what needs {quote(provider)} from {quote(consumer)} "
            "to a release of its own, which waits for both."
        )
    if lacking := [each.name for each in affected if awaited.key not in each.releases]:
        return Remedy(
            f"A `dependsOn` would hang {listing(lacking)}, where {quote(awaited)} is not installed. "
            f"Give {quote(package.name if package else waiter)} one in the other presets only."
        )
    if package and wanted:
        return _in_source(package, wanted, waiter, awaited)
    return _in_flux_object(preset, waiter, awaited)


def _in_flux_object(preset: Preset, waiter: Release, awaited: Release) -> Remedy:
    """Flux's `dependsOn` names only an object of the same kind, so the nearest such pair is used."""
    for one, other in product(_with_parents(waiter, preset), _with_parents(awaited, preset)):
        (kind, name), (other_kind, other_name) = (each.location.subject or ("", "") for each in (one, other))
        if kind and kind == other_kind and one is not other:
            advice = f"Add {quote(other_name)} to the `dependsOn` of the {kind} {quote(name)}."
            if other is not awaited and not waits_for_pods(preset, other):
                advice += f" Set `wait: true` on {quote(other_name)}, so that it waits for {quote(awaited)}."
            checked = f" {_CHECKED}" if (one, other) == (waiter, awaited) else ""
            return Remedy(
                advice + checked, f"dependsOn:\n- name: {other_name}\n  namespace: {other.key.namespace}"
            )
    return Remedy(
        f"Move what needs {quote(awaited)} out of {quote(waiter)}, to where a `dependsOn` can order it."
    )


def _with_parents(release: Release, preset: Preset) -> list[Release]:
    parent = preset.releases.get(release.parent) if release.parent else None
    return [release, *(_with_parents(parent, preset) if parent and parent is not preset.root else ())]


def _in_source(package: Package, wanted: Package, waiter: Release, awaited: Release) -> Remedy:
    assert package.variant is not None
    if package is wanted:
        names = {each.release: each.name for each in package.variant.components.values()}
        name, place = names[awaited.key], waiter.location.at("install", "dependsOn")
        where = f"`install.dependsOn` of component {quote(names[waiter.key])}"
    else:
        name, place = wanted.name, package.variant.location.at("dependsOn")
        where = f"`dependsOn` of variant {quote(package.variant_name)}"
    advice = f"Add {quote(name)} to the {where} in the PackageSource {quote(package.name)}. {_CHECKED}"
    return Remedy(advice, f"dependsOn:\n- {name}", Patch(place, name, append=True))


def _package(release: Release, preset: Preset) -> Package | None:
    """The Package that makes this very release."""
    return preset.packages.get(release.package or "") if release.role is Role.INSTALLED else None


def _has(preset: Preset, release: Release, package: Package | None) -> bool:
    """Whether the edit would apply in this preset."""
    twin = preset.packages.get(package.name) if package else None
    return twin.variant_name == package.variant_name if twin and package else release.key in preset.releases


def _makes_cycle(preset: Preset, waiter: Release, awaited: Release) -> bool:
    """An edge between Packages joins all their releases, and must not close a circle of Packages either."""
    package, wanted = _package(waiter, preset), _package(awaited, preset)
    waiters, targets = [waiter.key], [awaited.key]
    if package and wanted and package is not wanted:
        if wanted.name in preset.derived(package_waiters).behind(package.name):
            return True
        waiters, targets = list(package.releases), list(wanted.releases)
    return any(
        not preset.ordering.awaited(key).isdisjoint(waiters) for key in targets if key in preset.releases
    )

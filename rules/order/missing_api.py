"""A release renders a custom resource whose type nothing in the preset brings.

The release can never install there. The type may be in another preset only, or it may have been
renamed or removed. Nothing is said while a part of the platform does not render.
Under a switch of a vendored chart it is a note, since whoever flips that brings the type.

A controller that registers its types at run time belongs under `runtimeApis` in `.cozybot.yaml`,
and a type that every cluster has beforehand under `apis`.

Fails, where a preset has no network plugin:

    apiVersion: network.acme.example/v1
    kind: Policy

Passes:

    {{- if .Capabilities.APIVersions.Has "network.acme.example/v1" }}
    apiVersion: network.acme.example/v1
    kind: Policy
    {{- end }}
"""

from collections.abc import Iterator
from difflib import get_close_matches

from rules import offers
from rules.model.hooks import at_install
from rules.model.manifest import Manifest
from rules.model.platform import Platform
from rules.model.preset import Preset
from rules.model.release import Release
from rules.order.needs import consumers, twin_of
from rules.order.providers import Providers, custom_resources
from rules.rule import Level, Problem, Side, Victims, side_rule
from rules.vendored import weighed
from rules.words import listing, quote


@side_rule("order/missing-api", offers.types)
def rule(side: Side) -> Iterator[Problem]:
    for preset in side.platform.presets.values():
        # Switching a bundle off changes none of the releases that are left, so then all are looked at.
        for release in consumers(preset, everything=preset.lost_releases):
            for manifest in filter(at_install, custom_resources(preset, release)):
                if (
                    _is_unserved(manifest, preset)
                    and _is_provable(manifest, preset)
                    and not _is_only_hidden(manifest, twin_of(side, preset, release))
                ):
                    yield _problem(side.platform, preset, release, manifest)


def _is_unserved(manifest: Manifest, preset: Preset) -> bool:
    return not preset.derived(Providers).of_kind(manifest.group, manifest.kind)


def _is_provable(manifest: Manifest, preset: Preset) -> bool:
    if preset.malformed or any(each.chart for each in preset.unrendered):
        return False
    # A chart from elsewhere may bring a whole group, but hardly one more kind of a known one.
    return preset.complete or preset.derived(Providers).has_group(manifest.group)


def _is_only_hidden(manifest: Manifest, twin: tuple[Preset, Release] | None) -> bool:
    """Whether the other side has the same gap, and cannot prove it. Then it is neither new nor fixed."""
    if twin is None:
        return False
    preset, release = twin
    needed = any(each.kind == manifest.kind for each in custom_resources(preset, release))
    return needed and _is_unserved(manifest, preset) and not _is_provable(manifest, preset)


def _problem(platform: Platform, preset: Preset, release: Release, manifest: Manifest) -> Problem:
    providers, group, kind = preset.derived(Providers), manifest.group, manifest.kind
    others = (other.derived(Providers).of_kind(group, kind) for other in platform.presets.values())
    if elsewhere := next(filter(None, others), None):
        advice = (
            f"{quote(elsewhere[0].package or elsewhere[0])} brings it, but is not installed here. "
            "Install it, or render the object only where the type is served."
        )
    elif nearest := get_close_matches(kind, providers.kinds(group), n=3, cutoff=0.5):
        advice = f"If the kind was renamed, use the new name. The group has {listing(nearest)}."
    else:
        advice = "Add the CRD. If a controller registers it, list it under `runtimeApis` in `.cozybot.yaml`."
    return Problem(
        key=(group, kind if providers.has_group(group) else ""),
        level=weighed(Level.ERROR, preset, manifest.at()),
        message=f"Nothing serves the kind {quote(kind)} of {quote(group)}, which {quote(manifest)} needs.",
        help=advice,
        location=manifest.at(),
        victims=Victims("Flux can never install", (str(release),)),
        releases=(release.key,),
        preset=preset,
    )

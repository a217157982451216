"""An object goes into a namespace that nothing in the preset creates.

The release can never install there. A namespace that every cluster has beforehand belongs under
`objects` in `.cozybot.yaml`. Nothing is said while a part of the platform does not render.

Fails:

    metadata:
      namespace: acme-cert

Passes:

    metadata:
      namespace: acme-certs
"""

from collections.abc import Iterator

from rules import offers
from rules.model.manifest import Manifest
from rules.model.preset import Preset
from rules.model.release import Release
from rules.order.namespaces import creators, foreign_objects
from rules.order.needs import consumers, twin_of
from rules.rule import Level, Problem, Side, Victims, side_rule
from rules.vendored import weighed
from rules.words import quote


@side_rule("order/missing-namespace", offers.types_or_namespaces)
def rule(side: Side) -> Iterator[Problem]:
    for preset in side.platform.presets.values():
        for release in consumers(preset, everything=preset.lost_releases) if preset.complete else ():
            for manifest in _homeless(preset, release):
                if not _is_only_hidden(manifest, twin_of(side, preset, release)):
                    yield _problem(preset, release, manifest)


def _homeless(preset: Preset, release: Release) -> Iterator[Manifest]:
    return (
        each for each in foreign_objects(preset, release) if each.namespace not in preset.derived(creators)
    )


def _is_only_hidden(manifest: Manifest, twin: tuple[Preset, Release] | None) -> bool:
    """Whether the other side has the same gap, and cannot prove it. Then it is neither new nor fixed."""
    if twin is None or twin[0].complete:
        return False
    return any(each.namespace == manifest.namespace for each in _homeless(*twin))


def _problem(preset: Preset, release: Release, manifest: Manifest) -> Problem:
    return Problem(
        key=(manifest.namespace,),
        level=weighed(Level.ERROR, preset, manifest.at()),
        message=f"Nothing creates the namespace {quote(manifest.namespace)}, "
        f"which {quote(manifest)} goes into.",
        help="Create it in an earlier release, or render the object only where it exists.",
        location=manifest.at("metadata", "namespace"),
        victims=Victims("Flux can never install", (str(release),)),
        releases=(release.key,),
        preset=preset,
    )

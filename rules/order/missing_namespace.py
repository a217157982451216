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

from rules.model.preset import Preset
from rules.order.namespaces import creators, foreign_objects
from rules.order.needs import consumers
from rules.rule import Level, Problem, Victims, preset_rule
from rules.words import quote


@preset_rule("order/missing-namespace")
def rule(preset: Preset) -> Iterator[Problem]:
    for release in consumers(preset, everything=preset.lost_releases) if preset.complete else ():
        for manifest in foreign_objects(preset, release):
            if manifest.namespace not in preset.derived(creators):
                yield Problem(
                    key=(manifest.namespace,),
                    level=Level.ERROR,
                    message=f"Nothing creates the namespace {quote(manifest.namespace)}, "
                    f"which {quote(manifest)} goes into.",
                    help="Create it in an earlier release, or render the object only where it exists.",
                    location=manifest.at("metadata", "namespace"),
                    victims=Victims("Flux can never install", (str(release),)),
                    releases=(release.key,),
                    preset=preset,
                )

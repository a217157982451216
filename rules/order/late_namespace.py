"""An object goes into a namespace from a release that is not ordered before its own.

The install fails until the namespace is there. Flux retries, which makes this a warning, unless the
release that creates the namespace waits for this one.

Fails, where `acme.engine` creates `tenant-root` and nothing orders the two:

    metadata:
      namespace: tenant-root

Passes: the same, with a `dependsOn` on `acme.engine`.
"""

from collections.abc import Iterator

from rules import offers
from rules.model.preset import Preset
from rules.model.release import Release
from rules.order.namespaces import creators, foreign_objects
from rules.order.needs import Need, races_and_hangs
from rules.rule import Problem, Side, side_rule
from rules.words import quote


@side_rule("order/late-namespace", offers.types_or_namespaces)
def rule(side: Side) -> Iterator[Problem]:
    return races_and_hangs(side.platform, _needs, "the install fails and Flux retries")


def _needs(preset: Preset, release: Release) -> Iterator[Need]:
    for manifest in foreign_objects(preset, release):
        providers = preset.derived(creators).get(manifest.namespace, ())
        what = f"the namespace {quote(manifest.namespace)}"
        yield Need(preset, release, providers, what, manifest.at("metadata", "namespace"))

"""A custom resource's type comes from a release that is not ordered before it.

Helm maps every object to its type before it applies any, so the whole release fails until the type
is served. Flux retries, which makes this a warning, unless the provider waits for the consumer.
Under a switch of a vendored chart it is a note. A release that waits for one with the same race has none
of its own.

A release waits only for the installed components of its direct dependencies. A Package that
installs nothing orders nothing, and breaks the chain through it.

Fails, where `acme.backup` renders a Certificate:

    dependsOn: [acme.network]

Passes:

    dependsOn: [acme.network, acme.certs]
"""

from collections.abc import Iterator

from rules import offers
from rules.model.hooks import at_install
from rules.model.preset import Preset
from rules.model.release import Release
from rules.order.needs import Need, races_and_hangs
from rules.order.providers import Providers, custom_resources
from rules.rule import Problem, Side, side_rule
from rules.words import quote


@side_rule("order/late-api", offers.types)
def rule(side: Side) -> Iterator[Problem]:
    return races_and_hangs(side.platform, _needs, "the install fails and Flux retries")


def _needs(preset: Preset, release: Release) -> Iterator[Need]:
    for manifest in filter(at_install, custom_resources(preset, release)):
        providers = preset.derived(Providers).of_kind(manifest.group, manifest.kind)
        what = f"the kind {quote(manifest.kind)} of {quote(manifest.group)}"
        yield Need(preset, release, providers, what, manifest.at())

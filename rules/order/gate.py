"""A template tests for something that a later release brings, so its objects can be left out for good.

A `.Capabilities` or `lookup` gate is judged once, at the first install. Nothing fails, and with drift
detection off nothing renders the release again. The evidence is a second render, against the
finished cluster, that has objects which the first lacks.

Fails, in a release that does not wait for `acme.certs`:

    {{- if .Capabilities.APIVersions.Has "certs.acme.example/v1" }}

Passes: the same, in a release that does.
"""

from collections.abc import Iterator

from rules.model.api import Api
from rules.model.preset import Preset
from rules.model.release import Release
from rules.order.needs import Need, late_needs
from rules.rule import Level, Problem, Side, side_rule
from rules.words import listing, quote


@side_rule("order/gate")
def rule(side: Side) -> Iterator[Problem]:
    for need in late_needs(side.platform, _needs):
        certain = need.hangs
        message = (
            f"{quote(need.consumer)} renders {need.what}. That comes from {need.origin}, which is "
            f"{'installed later' if certain else 'not ordered first'}, so a fresh install "
            f"{'leaves' if certain else 'can leave'} it out for good."
        )
        yield need.problem(side.platform, Level.WARNING, message)


def _needs(preset: Preset, release: Release) -> Iterator[Need]:
    eventual = preset.eventual.get(release.key)
    if eventual is None or preset.unseen(release.key):
        return
    present = {str(each) for each in release.objects}
    if not (lost := [each for each in eventual.objects if str(each) not in present and not each.hooks]):
        return
    # Where it tests for several things, the one that the lost objects are made of is the likely gate.
    gates = sorted(_gates(preset, release), key=lambda gate: not gate[0].startswith(lost[0].api_version))
    for gate, providers in [gate for gate in gates if gate[1]][:1]:
        what = f"{listing(lost, most=4)} only once there is {quote(gate)}"
        yield Need(preset, release, providers, what, lost[0].at())


def _gates(preset: Preset, release: Release) -> Iterator[tuple[str, list[Release]]]:
    for name in release.render.unmet_capabilities:
        api = Api.parse(name)
        yield name, [each for each in preset.local if any(_meets(served, api) for served in each.serves)]
    for lookup in release.render.lookups:
        if not lookup.found:
            owned = preset.of_kind(lookup.api_version.rpartition("/")[0], lookup.kind)
            yield (
                f"{lookup.kind} {lookup.name}",
                [
                    owner
                    for owner, each in owned
                    if each.name == lookup.name
                    and lookup.namespace in ("", each.namespace)
                    and owner is not release
                ],
            )


def _meets(served: Api, wanted: Api) -> bool:
    return served.api_version == wanted.api_version and served.covers(wanted.kind)

"""An admission policy matches a type that is not served yet.

kube-controller-manager type-checks each ValidatingAdmissionPolicy, and can crash on a type whose
schema it cannot resolve. With it down, the server of that type never starts, and the install
deadlocks. No retry heals that.

Fails, in a release that does not wait for `acme.certs`:

    kind: ValidatingAdmissionPolicy
    spec:
      matchConstraints:
        resourceRules:
        - {apiGroups: [certs.acme.example], apiVersions: [v1], resources: [certificates]}

Passes: the same, in a release that does.
"""

from collections.abc import Iterator
from itertools import product

from rules import offers
from rules.model.fields import strings
from rules.model.manifest import mappings
from rules.model.preset import Preset
from rules.model.release import Release
from rules.order.admission import GROUP
from rules.order.needs import Need, late_needs
from rules.order.providers import Providers
from rules.rule import Level, Problem, Side, side_rule
from rules.words import quote

_RULES = ("spec", "matchConstraints", "resourceRules")


@side_rule("order/admission-policy", offers.types)
def rule(side: Side) -> Iterator[Problem]:
    for need in late_needs(side.platform, _needs):
        message = (
            f"{quote(need.consumer)} has {need.what}, but is not ordered after {need.origin}, which serves "
            "that type. The policy can crash kube-controller-manager and deadlock a fresh install."
        )
        yield need.problem(side.platform, Level.ERROR, message)


def _needs(preset: Preset, release: Release) -> Iterator[Need]:
    for policy in release.render.of_kind(GROUP, "ValidatingAdmissionPolicy"):
        for _, matched in mappings(policy.body, *_RULES):
            groups = dict.fromkeys(strings(matched, "apiGroups"))
            # The type checker gives up on a wildcard group or version, and skips subresources.
            if "*" in groups or "*" in strings(matched, "apiVersions"):
                continue
            providers = preset.derived(Providers)
            plurals = dict.fromkeys(
                each for each in strings(matched, "resources") if not {"*", "/"} & set(each)
            )
            for group, plural in product(filter(providers.has_group, groups), plurals):
                what = f"the policy {quote(policy.name)} on {quote(f'{plural}.{group}')}"
                yield Need(preset, release, providers.of_plural(group, plural), what, policy.at(*_RULES))

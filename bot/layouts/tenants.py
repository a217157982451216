"""The releases that exist only once somebody asks for them."""

import json
from collections.abc import Iterable, Iterator, Sequence

from bot.layouts.packages import GROUP
from bot.layouts.setup import Declared
from bot.layouts.values import content
from bot.render.manifests import manifest
from rules.model.manifest import Manifest, text
from rules.model.profile import Profile
from rules.model.release import Plan, Release, ReleaseKey, Role, ValuesReference

_DEFINITION_KINDS = ("ApplicationDefinition", "CozystackResourceDefinition")
INSTANCE_NAME = "example"


def application_plans(releases: Iterable[Release], declared: Declared, profile: Profile) -> Iterator[Plan]:
    """An instance of each application in the catalogue."""
    for release in releases:
        for kind in _DEFINITION_KINDS:
            for definition in release.render.of_kind(GROUP, kind):
                if (key := (definition, release.key, release.package)) not in declared.followed:
                    declared.followed[key] = _instance(definition, release, declared, profile)
                yield declared.followed[key]


def _instance(definition: Manifest, owner: Release, declared: Declared, profile: Profile) -> Plan:
    spec = definition.get("spec", "release")
    prefix, kind = text(spec, "prefix"), text(definition.body, "spec", "application", "kind")
    name = profile.applications.names.get(kind, INSTANCE_NAME)
    # An application with no prefix is one of a kind in its tenant, and is named after itself.
    key = ReleaseKey(profile.applications.namespace, prefix + name if prefix else definition.name)
    return Plan(
        key=key,
        target=key,
        role=Role.APPLICATION,
        chart=declared.chart_for(spec) if isinstance(spec, dict) else None,
        location=definition.at("spec", "release"),
        values=profile.applications.values.get(kind, {}),
        values_from=_tenant_values(profile),
        package=owner.package,
        parent=owner.key,
    )


def stand_in_tenant(platform: Sequence[Release], profile: Profile) -> tuple[Manifest, ...]:
    """The Secret of a tenant's values, for a platform that comes without a tenant."""
    name, namespace = profile.cluster_values_secret, profile.applications.namespace
    secrets = [
        each for release in platform for each in release.render.of_kind("", "Secret") if each.name == name
    ]
    if not secrets or any(each.namespace == namespace for each in secrets):
        return ()
    # Read one after the other, the two documents merge.
    values = f"{content(secrets[0], 'values.yaml')}\n---\n{json.dumps(profile.applications.tenant_values)}"
    body = {
        "apiVersion": "v1",
        "kind": "Secret",
        "metadata": {"name": name},
        "stringData": {"values.yaml": values},
    }
    return (manifest(body, "", namespace),)


def spare_plans(releases: Iterable[Release], declared: Declared, profile: Profile) -> Iterator[Plan]:
    """One for each chart that a source offers and none of these releases uses."""
    used = {release.chart.path for release in releases if release.chart}
    for source in declared.sources.values():
        for component in (
            each for variant in source.variants.values() for each in variant.components.values()
        ):
            if component.chart.path not in used:
                used.add(component.chart.path)
                # A tenant's namespace is sure to have the cluster's values, which its own may not.
                key = ReleaseKey(profile.applications.namespace, f"{component.name}-spare")
                yield Plan(
                    key=key,
                    target=component.release or key._replace(name=component.name),
                    role=Role.SPARE,
                    chart=component.chart,
                    location=component.location,
                    values={},
                    values_from=_tenant_values(profile) if source.takes_cluster_values else (),
                    package=source.name,
                )


def _tenant_values(profile: Profile) -> tuple[ValuesReference, ...]:
    return (
        (ValuesReference("Secret", profile.cluster_values_secret),) if profile.cluster_values_secret else ()
    )

"""An aggregated API server lacks a permission that its Kubernetes library needs.

Each admission plugin of `k8s.io/apiserver` watches its own resources, and the server refuses every
write until it can. From v0.36 that includes `mutatingadmissionpolicies`. This checks the rendered RBAC
and flags of `upgrade.apiServerCharts`. It is a warning, since code can switch a plugin off too.

Fails, where the server's ClusterRole stays as it is:

    require k8s.io/apiserver v0.36.0  # was v0.35.0

Passes: the same, with `list` and `watch` on `mutatingadmissionpolicies` and their bindings, or with

    args: [--disable-admission-plugins=MutatingAdmissionPolicy]
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from rules.model.fields import strings
from rules.model.location import Location
from rules.model.manifest import Manifest, dig, mappings, text
from rules.model.pods import pods
from rules.model.preset import Preset
from rules.rule import Level, Problem, Side, side_rule
from rules.upgrade.go_mod import read_go_mod
from rules.words import listing, quote

_RBAC, _ADMISSION = "rbac.authorization.k8s.io", "admissionregistration.k8s.io"
_LIBRARY = "k8s.io/apiserver"


class Plugin(NamedTuple):
    name: str
    # The library's first minor that has it on by default.
    since: int
    resources: tuple[str, ...]


PLUGINS = (
    Plugin(
        "ValidatingAdmissionPolicy", 30, ("validatingadmissionpolicies", "validatingadmissionpolicybindings")
    ),
    Plugin("MutatingAdmissionPolicy", 36, ("mutatingadmissionpolicies", "mutatingadmissionpolicybindings")),
)


@side_rule("upgrade/library-needs")
def rule(side: Side) -> Iterator[Problem]:
    charts = side.platform.profile.upgrade.api_server_charts
    if side.change and not any(path.startswith(("go.mod", *charts)) for path in side.change.paths):
        return
    library = read_go_mod(side.platform.files, "go.mod").required.get(_LIBRARY)
    for preset in side.platform.plain_presets if library else ():
        servers = (
            (release, manifest)
            for release in preset.local
            if release.chart and release.chart.path in charts
            for manifest in release.objects
            if manifest.group == "apps"
        )
        for release, server in servers:
            for plugin in PLUGINS:
                if (
                    library
                    and library.minor >= plugin.since
                    and (missing := _missing(preset, server, plugin))
                ):
                    yield Problem(
                        key=(server.name, plugin.name),
                        level=Level.WARNING,
                        message=f"From {quote(_LIBRARY)} v0.{plugin.since}, {quote(server)} refuses "
                        f"every write until it can list and watch {listing(missing)}, which it may not.",
                        help=f"Add this to its ClusterRole, unless its code turns {quote(plugin.name)} off.",
                        edit=f"- apiGroups: [{_ADMISSION}]\n  resources: [{', '.join(missing)}]\n"
                        "  verbs: [get, list, watch]",
                        location=Location("go.mod", line=library.line),
                        releases=(release.key,),
                        preset=preset,
                    )


def _missing(preset: Preset, server: Manifest, plugin: Plugin) -> list[str]:
    switched_off = rf"disable-admission-plugins[\w=,\" ]*\b{plugin.name}\b|\b{plugin.name}=false"
    if re.search(switched_off.encode(), server.json):
        return []
    accounts = {(server.namespace, text(pod.spec, "serviceAccountName") or "default") for pod in pods(server)}
    roles = {
        text(binding.body, "roleRef", "name")
        for _, binding in preset.of_kind(_RBAC, "ClusterRoleBinding")
        for _, subject in mappings(binding.body, "subjects")
        if (text(subject, "namespace"), text(subject, "name")) in accounts
    }
    grants = [
        grant
        for _, role in preset.of_kind(_RBAC, "ClusterRole")
        if role.name in roles
        for _, grant in mappings(role.body, "rules")
    ]
    return [
        resource
        for resource in plugin.resources
        if "cluster-admin" not in roles
        and not all(any(_allows(grant, resource, verb) for grant in grants) for verb in ("list", "watch"))
    ]


def _allows(grant: Any, resource: str, verb: str) -> bool:
    wanted = {"apiGroups": _ADMISSION, "resources": resource, "verbs": verb}
    return not dig(grant, "resourceNames") and all(
        not {value, "*"}.isdisjoint(strings(grant, key)) for key, value in wanted.items()
    )

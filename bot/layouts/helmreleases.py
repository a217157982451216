"""The releases that a HelmRelease object asks for, as Flux reads it."""

import hashlib
from typing import Any

from bot.layouts.specs import Spec, read_spec
from rules.model.manifest import Manifest
from rules.model.profile import Profile
from rules.model.release import Chart, Dependency, Plan, ReleaseKey, Role, ValuesReference

GROUP = "helm.toolkit.fluxcd.io"
_LONGEST_RELEASE_NAME = 53


class DependencySpec(Spec):
    name: str
    namespace: str = ""


class ValuesSpec(Spec):
    kind: str
    name: str
    values_key: str = "values.yaml"
    target_path: str = ""
    optional: bool = False


class HelmReleaseSpec(Spec):
    release_name: str = ""
    target_namespace: str = ""
    depends_on: tuple[DependencySpec, ...] = ()
    values: dict[str, Any] = {}
    values_from: tuple[ValuesSpec, ...] = ()
    kube_config: dict[str, Any] | None = None


def helm_release_plan(manifest: Manifest, parent: Plan, chart: Chart | None, profile: Profile) -> Plan:
    spec = read_spec(manifest, HelmReleaseSpec)
    if manifest.get("metadata", "labels", profile.applications.label):
        spec.values_from = (ValuesSpec("Secret", profile.cluster_values_secret),)
    default_name = f"{spec.target_namespace}-{manifest.name}" if spec.target_namespace else manifest.name
    # The root chart is only the list of what to install, and waits for none of it.
    from_root = parent.role is Role.ROOT
    return Plan(
        key=ReleaseKey(manifest.namespace, manifest.name),
        target=ReleaseKey(
            spec.target_namespace or manifest.namespace, _shortened(spec.release_name or default_name)
        ),
        role=Role.INSTALLED if from_root else Role.NESTED,
        chart=chart,
        location=manifest.at(),
        values=spec.values,
        values_from=tuple(
            ValuesReference(each.kind, each.name, each.values_key, each.target_path, each.optional)
            for each in spec.values_from
        ),
        depends_on=tuple(
            Dependency(
                ReleaseKey(each.namespace or manifest.namespace, each.name),
                manifest.at("spec", "dependsOn", each.name),
            )
            for each in spec.depends_on
        ),
        package=parent.package,
        parent=None if from_root else parent.key,
        remote=parent.remote or spec.kube_config is not None,
        upgrades_crds=manifest.get("spec", "upgrade", "crds") == "CreateReplace",
    )


def _shortened(name: str) -> str:
    if len(name) <= _LONGEST_RELEASE_NAME:
        return name
    return f"{name[:40]}-{hashlib.sha256(name.encode()).hexdigest()[:12]}"

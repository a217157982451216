"""Flux's Kustomization, and how it and a HelmRelease fit the model."""

from typing import Any

from msgspec.structs import replace

from bot.layouts.helmreleases import DependencySpec
from bot.layouts.specs import Spec
from rules.model.kinds import KUSTOMIZATION
from rules.model.manifest import VOLATILE, Manifest
from rules.model.release import Dependency, Plan, ReleaseKey, Role

# A Kustomization often has the name of the HelmRelease in it. No object's name can end like this.
_MARK = " (Kustomization)"


class Reference(Spec):
    kind: str = ""
    name: str = ""
    namespace: str = ""
    optional: bool = False


class PostBuild(Spec):
    substitute: dict[str, str] = {}
    substitute_from: tuple[Reference, ...] = ()
    substitute_strategy: str = ""


class KustomizationSpec(Spec):
    source_ref: Reference
    path: str = ""
    target_namespace: str = ""
    name_prefix: str = ""
    name_suffix: str = ""
    patches: tuple[dict[str, Any], ...] = ()
    patches_strategic_merge: tuple[dict[str, Any], ...] = ()
    patches_json6902: tuple[dict[str, Any], ...] = ()
    components: tuple[str, ...] = ()
    ignore_missing_components: bool = False
    images: tuple[dict[str, str], ...] = ()
    common_metadata: dict[str, dict[str, str]] = {}
    post_build: PostBuild | None = None
    depends_on: tuple[DependencySpec, ...] = ()
    health_checks: tuple[Reference, ...] = ()
    wait: bool = False
    prune: bool = False
    force: bool = False
    suspend: bool = False
    kube_config: dict[str, Any] | None = None


def kustomization_key(namespace: str, name: str) -> ReleaseKey:
    return ReleaseKey(namespace, name + _MARK)


def kind_and_name(key: ReleaseKey) -> tuple[str, str]:
    return "Kustomization" if key.name.endswith(_MARK) else "HelmRelease", key.name.removesuffix(_MARK)


def has_switch(manifest: Manifest, name: str, value: str) -> bool:
    """Flux takes its settings for one object from a label or an annotation."""
    key = f"{KUSTOMIZATION[0]}/{name}"
    return key.encode() in manifest.json and any(
        manifest.get("metadata", field, key) == value for field in ("labels", "annotations")
    )


def bare_plan(manifest: Manifest, parent: Plan) -> Plan:
    """What can be said without reading its `spec`."""
    make = kustomization_key if manifest.kind == "Kustomization" else ReleaseKey
    key = make(manifest.namespace, manifest.name)
    return Plan(
        key=key,
        target=key,
        role=Role.INSTALLED,
        chart=None,
        location=manifest.at(),
        values={},
        parent=parent.key,
        remote=parent.remote,
    )


def kustomization_plan(manifest: Manifest, spec: KustomizationSpec, parent: Plan) -> Plan:
    return replace(
        bare_plan(manifest, parent),
        depends_on=tuple(
            Dependency(
                kustomization_key(each.namespace or manifest.namespace, each.name),
                manifest.at("spec", "dependsOn", each.name),
            )
            for each in spec.depends_on
        ),
        remote=parent.remote or spec.kube_config is not None,
        upgrades_crds=True,
    )


def without_unknown_dependencies(plan: Plan) -> Plan:
    return replace(plan, depends_on=tuple(d for d in plan.depends_on if VOLATILE not in str(d.target)))

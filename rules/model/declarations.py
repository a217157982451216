"""The objects that declare releases."""

from typing import Any

from rules.model.kinds import HELM_RELEASE, KUSTOMIZATION, PACKAGE
from rules.model.preset import Owned, Preset
from rules.model.release import Release, Role


def declaration(preset: Preset, release: Release) -> Owned | None:
    """The Package, HelmRelease, Kustomization or application definition that a release comes from."""
    parent = preset.releases[release.parent] if release.parent else preset.root
    if release.role is Role.INSTALLED and release.package:
        found = iter(parent.render.matching(*PACKAGE, "", release.package))
    elif release.role is Role.APPLICATION:
        found = (each for each in parent.objects if (each.kind, each.name) == release.location.subject)
    else:
        # The root Kustomization applies itself, and Flux never prunes it.
        subject = None if release.role is Role.ROOT else release.location.subject
        candidates = (*parent.render.of_kind(*HELM_RELEASE), *parent.render.of_kind(*KUSTOMIZATION))
        found = (
            e for e in candidates if (e.kind, e.name) == subject and e.namespace == release.key.namespace
        )
    return next((Owned(parent, manifest) for manifest in found), None)


def flux_setting(preset: Preset, release: Release, *pointer: str) -> Any:
    """A field in the `spec` of its HelmRelease or Kustomization, where the repository has that object."""
    declared = declaration(preset, release)
    written = declared and (declared.manifest.group, declared.manifest.kind) in (HELM_RELEASE, KUSTOMIZATION)
    return declared.manifest.get("spec", *pointer) if declared and written else None


def waits_for_pods(preset: Preset, release: Release) -> bool:
    """Whether it is Ready only once its pods are. A Kustomization has to ask for that."""
    if release.location.subject and release.location.subject[0] == KUSTOMIZATION[1]:
        return bool(flux_setting(preset, release, "wait") or flux_setting(preset, release, "healthChecks"))
    return not flux_setting(preset, release, "install", "disableWait")

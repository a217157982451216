"""The objects that declare releases."""

from typing import Any

from rules.model.kinds import HELM_RELEASE, PACKAGE
from rules.model.preset import Owned, Preset
from rules.model.release import Release, Role


def declaration(preset: Preset, release: Release) -> Owned | None:
    """The Package, HelmRelease or application definition that a release comes from."""
    parent = preset.releases[release.parent] if release.parent else preset.root
    if release.role is Role.INSTALLED and release.package:
        found = (each for each in parent.render.of_kind(*PACKAGE) if each.name == release.package)
    elif release.role is Role.APPLICATION:
        found = (each for each in parent.objects if (each.kind, each.name) == release.location.subject)
    else:
        found = (e for e in parent.render.of_kind(*HELM_RELEASE) if (e.namespace, e.name) == release.key)
    return next((Owned(parent, manifest) for manifest in found), None)


def flux_setting(preset: Preset, release: Release, *pointer: str) -> Any:
    """A field in the `spec` of a release's HelmRelease, where a chart writes that object."""
    declared = declaration(preset, release)
    written = declared and (declared.manifest.group, declared.manifest.kind) == HELM_RELEASE
    return declared.manifest.get("spec", *pointer) if declared and written else None

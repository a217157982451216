"""The namespaces that a release puts objects in, and who creates them."""

from collections import defaultdict
from collections.abc import Iterator

from rules.model.hooks import at_install
from rules.model.manifest import Manifest
from rules.model.preset import Preset
from rules.model.release import Release


def creators(preset: Preset) -> dict[str, list[Release]]:
    """The root stands for whatever is there before any release."""
    found = defaultdict(list)
    for manifest in preset.given_objects:
        if manifest.kind == "Namespace":
            found[manifest.name].append(preset.root)
    for release, manifest in preset.of_kind("", "Namespace"):
        found[manifest.name].append(release)
    return dict(found)


def foreign_objects(preset: Preset, release: Release) -> Iterator[Manifest]:
    """The first object in each namespace but the release's own, which exists by the time that it runs."""
    first: dict[str, Manifest] = {}
    for manifest in release.objects:
        if manifest.namespace not in (release.key.namespace, release.target.namespace) and at_install(
            manifest
        ):
            api = preset.apis.find(manifest.api_version, manifest.kind)
            if api and api.namespaced:
                first.setdefault(manifest.namespace, manifest)
    return iter(first.values())

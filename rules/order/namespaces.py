"""The namespaces that a release puts objects in, and who creates them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from rules.model.derived import kept
from rules.model.hooks import at_install
from rules.model.manifest import Manifest
from rules.model.preset import Preset
from rules.model.release import Release, Render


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
    for namespace, manifests in _by_namespace(release.render).items():
        if namespace not in (release.key.namespace, release.target.namespace):
            yield from islice(
                (each for each in manifests if at_install(each) and _namespaced(preset, each)), 1
            )


def _namespaced(preset: Preset, manifest: Manifest) -> bool:
    kind = manifest.api_version, manifest.kind
    api = preset.given_apis.find(*kind) or preset.apis.find(*kind)
    return api is not None and api.namespaced


@kept
def _by_namespace(render: Render) -> dict[str, list[Manifest]]:
    found = defaultdict(list)
    for manifest in render.objects:
        found[manifest.namespace].append(manifest)
    return found

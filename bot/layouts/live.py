"""A cluster in which a platform is already running."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from bot.render.cluster import Cluster
from bot.render.manifests import manifest
from bot.yaml11 import merge
from rules.model.manifest import Manifest
from rules.model.preset import Preset
from rules.model.release import Release, ReleaseKey, Render
from rules.model.upgrade import ownership


class LiveCluster(Cluster):
    """Its objects carry the marks of their release, which charts test before they adopt one."""

    def __init__(self, preset: Preset, releases: Iterable[Release], *, remote: bool) -> None:
        here = [release for release in releases if release.remote is remote]
        super().__init__(preset.given_apis, here, Render(() if remote else preset.given_objects))

    def find(self, api_version: str, kind: str, namespace: str, name: str) -> Iterator[Manifest]:
        for found in super().find(api_version, kind, namespace, name):
            key = found.group, kind
            owner = next((each for each in self._releases if found in each.render.of_kind(*key)), None)
            yield found if owner is None or found.in_crds_folder else _owned(found, owner.key, owner.target)


@lru_cache(maxsize=256)
def _owned(found: Manifest, key: ReleaseKey, target: ReleaseKey) -> Manifest:
    body = merge(found.body, {"metadata": ownership(key, target)})
    return manifest(body, found.template, found.namespace)

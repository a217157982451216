"""The cluster as one release finds it."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

from bot.render.traits import Traits
from rules.model.api import ANY_KIND, Api, ApiSet
from rules.model.manifest import Manifest
from rules.model.release import Release, Render
from rules.model.secrets import encoded_data


class Cluster:
    """It works out only what it is asked, since most releases ask nothing."""

    def __init__(self, given_apis: ApiSet, releases: Sequence[Release], *given: Render) -> None:
        """`given` have the objects that no release brings."""
        self._given_apis = given_apis
        self._releases = releases
        self._given = given
        # By group and kind.
        self._brought: dict[tuple[str, str], Render] = {}

    def serves(self, api_version: str, kind: str = ANY_KIND) -> Api | None:
        return self._given_apis.find(api_version, kind) or self._added.find(api_version, kind)

    def kinds(self, api_version: str) -> set[str]:
        """Where the API does not list its kinds, those that have an object."""
        listed = self._given_apis.kinds(api_version) | self._added.kinds(api_version)
        renders = chain((release.render for release in self._releases), self._given)
        objects = (manifest for render in renders for manifest in render.objects)
        return listed or {manifest.kind for manifest in objects if manifest.api_version == api_version}

    def capabilities(self, traits: Traits) -> list[str]:
        """Those of its capabilities that a chart with these traits could test for."""
        if not (traits.capabilities or traits.any_capability):
            return []
        wanted = {name: Api.parse(name) for name in traits.capabilities}
        own = ApiSet(traits.own_apis)
        found = {
            name
            for name, api in wanted.items()
            if self.serves(api.api_version, api.kind) or own.find(api.api_version, api.kind)
        }
        if traits.any_capability:
            for api in (*self._given_apis, *self._added, *own):
                found.add(api.api_version if api.kind == ANY_KIND else f"{api.api_version}/{api.kind}")
        return sorted(found)

    def find(self, api_version: str, kind: str, namespace: str, name: str) -> Iterator[Manifest]:
        """An empty namespace or name matches any. Hooks are left out, since most delete themselves."""
        key = api_version.rpartition("/")[0], kind
        if (brought := self._brought.get(key)) is None:
            objects = (each for release in self._releases for each in release.render.of_kind(*key))
            brought = self._brought[key] = Render(tuple(objects))
        renders = [each for each in (brought, *self._given) if key in each.by_kind]
        api = self.serves(api_version, kind) if renders else None
        scope = "" if api and not api.namespaced else namespace
        return (each for render in renders for each in render.matching(*key, scope, name) if not each.hooks)

    @cached_property
    def _added(self) -> ApiSet:
        return ApiSet(api for release in self._releases for api in release.serves)


def stored(manifest: Manifest) -> dict[str, Any]:
    """The object as the API server would give it back."""
    body = {**manifest.body, "metadata": {"namespace": manifest.namespace, **manifest.body["metadata"]}}
    if manifest.kind == "Secret" and "stringData" in body:
        body["data"] = encoded_data(body)
        del body["stringData"]
    return body

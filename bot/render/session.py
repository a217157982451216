"""The Kubernetes API, as far as one run of Helm uses it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from bot.render.cluster import Cluster, stored
from rules.model.api import ANY_KIND, Api
from rules.model.manifest import Manifest
from rules.model.release import Lookup

# Discovery names each resource after its kind, so that a path says what was looked up.
_PATH = re.compile(
    r"/(?:api/(?P<core>v1)|apis/(?P<group>[^/]+/[^/]+))"
    r"(?:(?:/namespaces/(?P<namespace>[^/]+))?/(?P<kind>[^/]+)(?:/(?P<name>[^/]+))?)?"
)
_DISCOVERY_TYPE = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList"


class _Question(NamedTuple):
    """Without a kind, it asks which kinds there are."""

    api_version: str
    kind: str
    namespace: str
    name: str


class Answer(NamedTuple):
    status: int
    body: bytes
    content_type: str = "application/json"


NOT_FOUND = Answer(
    404, b'{"kind":"Status","apiVersion":"v1","status":"Failure","reason":"NotFound","code":404}'
)


class Session:
    """Helm takes `.Capabilities` from the aggregated discovery documents, while `lookup` asks for one
    group version at a time. So the two are answered apart, and only lookups depend on the cluster."""

    def __init__(
        self, version: str, capabilities: Sequence[str], cluster: Cluster, kinds: frozenset[str]
    ) -> None:
        self.version = version
        self.capabilities = capabilities
        self._cluster = cluster
        self._kinds = kinds
        self._paths: list[str] = []
        self.lookups: set[Lookup] = set()

    def fresh(self) -> "Session":
        """One with the same answers, that has not been asked yet."""
        return Session(self.version, self.capabilities, self._cluster, self._kinds)

    def serve(self, path: str, headers: str) -> Answer:
        if path == "/version":
            major, minor, *_ = self.version.split(".")
            return _ok({"major": major, "minor": minor, "gitVersion": f"v{self.version}"})
        if path in ("/api", "/apis"):
            return self._discovery(core=path == "/api") if "apidiscovery" in headers else NOT_FOUND
        self._paths.append(path)
        return self._answer(path)

    def decisive(self, *, failed: bool) -> tuple[str, ...]:
        """The paths that decided the outcome. A list of kinds always has those that the chart names."""
        listings = [path for path, _ in self._listings()]
        # A lookup asks for that list, then for the kind. To list an absent kind, it asks for the list again.
        paired = 2 * len(listings) == len(self._paths)
        foreseen = paired and not failed and all(each.kind in self._kinds for each in self.lookups)
        return tuple(sorted(set(self._paths).difference(listings if foreseen else ())))

    @property
    def listed(self) -> tuple[str, ...]:
        return tuple(sorted({api_version for _, api_version in self._listings()}))

    def _listings(self) -> list[tuple[str, str]]:
        return [
            (path, asked.api_version) for path in self._paths if (asked := _asked(path)) and not asked.kind
        ]

    def gist(self, path: str) -> object:
        """Changes whenever the answer does, and is cheaper to work out."""
        if (asked := _asked(path)) is None:
            return None
        if not asked.kind:
            return self._listed(asked.api_version)
        return [(each.stored, each.namespace) for each in self._found(asked)]

    def _answer(self, path: str) -> Answer:
        if (asked := _asked(path)) is None:
            return NOT_FOUND
        api_version, kind, _, name = asked
        if not kind:
            resources = [
                {"name": each, "kind": each, "namespaced": True} for each in self._listed(api_version)
            ]
            return _ok({"kind": "APIResourceList", "groupVersion": api_version, "resources": resources})
        found = [stored(manifest) for manifest in self._found(asked)]
        self.lookups.add(Lookup(*asked, found=bool(found)))
        if name:
            return _ok(found[-1]) if found else NOT_FOUND
        return _ok({"apiVersion": api_version, "kind": f"{kind}List", "items": found})

    def _found(self, asked: _Question) -> list[Manifest]:
        """In the API server's order."""
        return sorted(self._cluster.find(*asked), key=lambda each: (each.namespace, each.name))

    def _listed(self, api_version: str) -> list[str]:
        # An API that is not served yet fails a real lookup, but Flux retries until it is.
        return sorted(self._kinds | self._cluster.kinds(api_version))

    def secrets(self) -> list[Manifest]:
        """Those that the chart was given, and may quote in an error."""
        asked = (each for each in self.lookups if each.kind == "Secret")
        return [
            found
            for each in asked
            for found in self._cluster.find("v1", each.kind, each.namespace, each.name)
        ]

    def _discovery(self, *, core: bool) -> Answer:
        groups: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
        for api in map(Api.parse, ["v1/Namespace", *self.capabilities]):
            resources = groups[api.group][api.version]
            if api.kind != ANY_KIND:
                kind = {"group": api.group, "version": api.version, "kind": api.kind}
                resources.append({"resource": api.kind, "responseKind": kind, "scope": "Namespaced"})
        items = [
            {
                "metadata": {"name": group},
                "versions": [{"version": v, "resources": r} for v, r in versions.items()],
            }
            for group, versions in groups.items()
            if (group == "") is core
        ]
        listed = {"apiVersion": "apidiscovery.k8s.io/v2", "kind": "APIGroupDiscoveryList", "items": items}
        return _ok(listed)._replace(content_type=_DISCOVERY_TYPE)


@lru_cache(maxsize=4096)
def _asked(path: str) -> _Question | None:
    if not (match := _PATH.fullmatch(path)):
        return None
    rest = (match[name] or "" for name in ("kind", "namespace", "name"))
    return _Question(match["core"] or match["group"], *rest)


def _ok(body: dict[str, Any]) -> Answer:
    return Answer(200, msgspec.json.encode(body))

"""A Helm release and what its chart renders."""

from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum
from functools import cached_property
from typing import Any, NamedTuple

from msgspec import Struct

from rules.model.api import Api
from rules.model.location import Location
from rules.model.manifest import Manifest


class ReleaseKey(NamedTuple):
    namespace: str
    name: str

    def __str__(self) -> str:
        return f"{self.namespace}/{self.name}"


class Cause(StrEnum):
    """Why there is no output."""

    BROKEN = "broken"
    # The chart says no on purpose, with `fail`, `required` or its schema.
    REFUSED = "refused"
    LIMIT = "limit"
    # Helm never ran: an input is missing or lives only in the cluster.
    UNAVAILABLE = "unavailable"


class Failure(Struct, frozen=True):
    cause: Cause
    reason: str
    location: Location


class Lookup(Struct, frozen=True, order=True):
    """One call of `lookup`. An empty name asks for a list."""

    api_version: str
    kind: str
    namespace: str
    name: str
    found: bool


class Render(Struct, frozen=True, eq=False, dict=True, omit_defaults=True):
    objects: tuple[Manifest, ...] = ()
    failure: Failure | None = None
    lookups: tuple[Lookup, ...] = ()
    # The API versions whose kinds it asked for, as each lookup does first.
    listed: tuple[str, ...] = ()
    # Capabilities that the chart tests for and did not have.
    unmet_capabilities: tuple[str, ...] = ()
    # Checks that were left out although the chart rendered.
    omissions: tuple[str, ...] = ()

    @cached_property
    def digests(self) -> frozenset[str]:
        return frozenset(manifest.digest for manifest in self.objects)

    @cached_property
    def size(self) -> int:
        return sum(manifest.size for manifest in self.objects)

    @cached_property
    def serves(self) -> tuple[Api, ...]:
        return tuple(api for manifest in self.objects for api in manifest.serves)

    @cached_property
    def by_kind(self) -> dict[tuple[str, str], list[Manifest]]:
        by_kind: dict[tuple[str, str], list[Manifest]] = {}
        for manifest in self.objects:
            by_kind.setdefault((manifest.group, manifest.kind), []).append(manifest)
        return by_kind

    def of_kind(self, group: str, kind: str) -> Sequence[Manifest]:
        return self.by_kind.get((group, kind), ())

    def matching(self, group: str, kind: str, namespace: str, name: str) -> Sequence[Manifest]:
        """An empty namespace or name matches any."""
        question = group, kind, bool(namespace), bool(name)
        if (index := self._indexes.get(question)) is None:
            index = defaultdict(list)
            for each in self.of_kind(group, kind):
                index[namespace and each.namespace, name and each.name].append(each)
            self._indexes[question] = index
        return index.get((namespace, name), ())

    @cached_property
    def _indexes(self) -> dict[tuple[str, str, bool, bool], dict[tuple[str, str], list[Manifest]]]:
        return {}


class Chart(NamedTuple):
    """How a chart is put together from the repository. All paths start at the repository's root."""

    path: str
    # The folder's name under `charts/`, and the library that is copied there.
    libraries: tuple[tuple[str, str], ...] = ()
    # The first replaces `values.yaml`, and the others merge over it.
    values_files: tuple[str, ...] = ()

    @property
    def defaults(self) -> tuple[str, ...]:
        """The files that its default values come from."""
        return self.values_files or (f"{self.path}/values.yaml",)

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.path, *(path for _, path in self.libraries), *self.values_files)


class Role(StrEnum):
    ROOT = "root"
    # The preset installs it, through a Package or straight from the root chart.
    INSTALLED = "installed"
    # Another release renders its HelmRelease.
    NESTED = "nested"
    # A tenant's instance of a catalogue application, made once the platform is up.
    APPLICATION = "application"
    # Nothing installs it by default. It is rendered under a guessed name, to see that it renders.
    SPARE = "spare"


class Dependency(NamedTuple):
    target: ReleaseKey
    location: Location
    # The Package whose `dependsOn` entry this comes from, if it does.
    package: str | None = None


class ValuesReference(NamedTuple):
    kind: str
    name: str
    key: str = "values.yaml"
    target_path: str = ""
    optional: bool = False


class Plan(Struct, frozen=True, kw_only=True):
    """A release as it is declared."""

    key: ReleaseKey
    # `.Release.Namespace` and `.Release.Name`, which a HelmRelease can set apart from its own.
    target: ReleaseKey
    role: Role
    # None where the chart is not in the repository.
    chart: Chart | None
    location: Location
    values: dict[str, Any]
    values_from: tuple[ValuesReference, ...] = ()
    depends_on: tuple[Dependency, ...] = ()
    package: str | None = None
    parent: ReleaseKey | None = None
    # It installs into another cluster, such as a tenant's own.
    remote: bool = False
    upgrades_crds: bool = False


class Release(Plan, frozen=True, kw_only=True):
    """A plan with its outcome."""

    render: Render
    # The types that it brings: its CRDs, and those that its controller registers at run time.
    serves: tuple[Api, ...] = ()

    @property
    def objects(self) -> tuple[Manifest, ...]:
        return self.render.objects

    @property
    def failure(self) -> Failure | None:
        return self.render.failure

    def __str__(self) -> str:
        return str(self.key)

"""One way to install the platform, with all that a cluster would then run."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from rules.model.api import ApiSet
from rules.model.derived import Derives
from rules.model.files import Files
from rules.model.manifest import Manifest, ObjectId
from rules.model.ordering import Ordering
from rules.model.package import Malformed, Package, Source
from rules.model.profile import Profile
from rules.model.release import Release, ReleaseKey, Render, Role


class Owned(NamedTuple):
    release: Release
    manifest: Manifest


class Preset(Struct, Derives, frozen=True, eq=False, kw_only=True, dict=True):
    name: str
    profile: Profile
    files: Files
    root: Release
    # Parents come before their children. The root is among them.
    releases: dict[ReleaseKey, Release]
    packages: dict[str, Package]
    sources: dict[str, Source]
    malformed: tuple[Malformed, ...]
    # What no release has to bring: Kubernetes' own, the profile's, and what the operator creates.
    given_objects: tuple[Manifest, ...]
    given_apis: ApiSet
    # What a release would render once the rest is installed, if it looks for something that comes later.
    eventual: dict[ReleaseKey, Render]
    # Set where this is `unchanged` with one option flipped. Its faults are warnings at most.
    option: str | None = None
    # A preset that has the same problems in the releases that the two share.
    unchanged: "Preset | None" = None

    @property
    def label(self) -> str:
        return f"{self.name} with {self.option}" if self.option else self.name

    def beside(self, other: "Preset") -> "Preset":
        """The same preset, but that only the releases which the other lacks are judged."""
        narrowed = replace(self, unchanged=other)
        narrowed.__dict__.update(local=self.local, stuck=self.stuck)
        return narrowed

    @cached_property
    def ordering(self) -> Ordering:
        return Ordering(self.releases.values())

    @cached_property
    def judged(self) -> tuple[Release, ...]:
        """The releases for rules to look at. Those that it shares with `unchanged` are left out."""
        plain = self.unchanged.releases if self.unchanged else {}
        return tuple(release for release in self.releases.values() if plain.get(release.key) is not release)

    @property
    def lost_releases(self) -> bool:
        """Whether it lacks releases that `unchanged` has."""
        return self.unchanged is not None and not self.unchanged.releases.keys() <= self.releases.keys()

    @cached_property
    def local(self) -> tuple[Release, ...]:
        """The releases whose objects are in this cluster."""
        return tuple(
            each for each in self.releases.values() if not each.remote and each.role is not Role.SPARE
        )

    @cached_property
    def complete(self) -> bool:
        """Whether the whole platform rendered, so that an object's absence proves something."""
        return not self.malformed and not self.unrendered

    @cached_property
    def unrendered(self) -> tuple[Release, ...]:
        """The releases of a fresh install whose objects are not known."""
        return tuple(each for each in self.local if each.failure and self.ordering.in_platform(each.key))

    @cached_property
    def stuck(self) -> frozenset[str]:
        """The Packages that wait, directly or not, for one that is missing."""
        ready = {name for name, package in self.packages.items() if package.variant}
        while blocked := {name for name in ready if not ready.issuperset(self.packages[name].depends_on)}:
            ready -= blocked
        return frozenset(self.packages.keys() - ready)

    def outermost(self, release: Release) -> Release:
        """The release itself, or the one that it is nested in."""
        while release.role is Role.NESTED and release.parent:
            release = self.releases[release.parent]
        return release

    def unseen(self, key: ReleaseKey) -> frozenset[ReleaseKey]:
        """The earlier releases that did not render, if this one looked for something and did not find it."""
        render = self.releases[key].render
        if self._failed and (render.unmet_capabilities or not all(each.found for each in render.lookups)):
            return self._failed & self.ordering.before(key)
        return frozenset()

    @cached_property
    def _failed(self) -> frozenset[ReleaseKey]:
        return frozenset(key for key, release in self.releases.items() if release.failure)

    @cached_property
    def apis(self) -> ApiSet:
        """Every type that is served once all is installed."""
        return ApiSet([*self.given_apis, *(api for release in self.local for api in release.serves)])

    def identify(self, manifest: Manifest) -> ObjectId:
        api = self.apis.find(manifest.api_version, manifest.kind)
        namespace = "" if api and not api.namespaced else manifest.namespace
        return ObjectId(manifest.group, manifest.kind, namespace, manifest.name)

    @cached_property
    def owners(self) -> dict[ObjectId, list[Owned]]:
        """Each object in this cluster, with the releases that render it."""
        owners = defaultdict(list)
        for release in self.local:
            for manifest in release.objects:
                owners[self.identify(manifest)].append(Owned(release, manifest))
        return dict(owners)

    def of_kind(self, group: str, kind: str) -> Iterator[Owned]:
        if (group, kind) not in self._by_kind:
            self._by_kind[group, kind] = [
                Owned(release, each) for release in self.local for each in release.render.of_kind(group, kind)
            ]
        return iter(self._by_kind[group, kind])

    @cached_property
    def _by_kind(self) -> dict[tuple[str, str], list[Owned]]:
        return {}


def enabling(package: str) -> str:
    """The option that switches an optional package on."""
    return f"{package} enabled"

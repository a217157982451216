"""What else is in the cluster that a release installs into."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

from rules.manifest.scope import scope_of
from rules.model.definitions import definitions, local_definitions
from rules.model.hooks import at_install_or_upgrade
from rules.model.manifest import Manifest
from rules.model.preset import Preset
from rules.model.release import Release, ReleaseKey, Role
from rules.rule import Level, Side


class Surroundings:
    def __init__(self, side: Side, preset: Preset) -> None:
        self.preset = preset
        self._twin = side.other.counterpart(preset) if side.other else None

    def neighbours(self, release: Release) -> Sequence[Release]:
        """The releases in the same cluster, itself among them."""
        if release.remote:
            return self._remote[release.parent]
        return (release, *self.preset.local) if release.role is Role.SPARE else self.preset.local

    def crds(self, release: Release, manifest: Manifest) -> list[Manifest]:
        """Those that define the object's kind, in whichever version."""
        kind = manifest.group, manifest.kind
        if release.remote or release.role is Role.SPARE:
            own = self.neighbours(release) if release.remote else [release]
            if (found := definitions(own).get(kind, [])) or release.remote:
                return found
        return local_definitions(self.preset).get(kind, [])

    def find(self, release: Release, group: str, kind: str, namespace: str, name: str) -> Manifest | None:
        # Nearly every reference stays inside its release.
        candidates = chain(
            release.render.of_kind(group, kind),
            self._in_namespace(release, namespace),
            self.preset.given_objects,
        )
        wanted = name, namespace, kind
        return next(
            (e for e in candidates if (e.name, e.namespace, e.kind) == wanted and e.group == group), None
        )

    def may_appear(self, release: Release, kind: str, namespace: str, name: str) -> bool:
        """Whether a controller, or a release that did not render, may bring the object."""
        if self.preset.profile.manifest.creates(kind, namespace, name):
            return True
        return any(
            each.target.namespace == namespace
            or each.key in (self.preset.root.key, release.parent)
            or each.key in self.preset.ordering.before(release.key)
            for each in self._failed
        )

    def operated(self, release: Release, namespace: str, name: str) -> bool:
        """Whether there is a custom resource whose operator would give an object this name."""
        profile = self.preset.profile.manifest
        return any(
            f"-{each.name}-" in f"-{name}-" and profile.has_operator(each.group, each.kind)
            for each in self._in_namespace(release, namespace)
        )

    def absence_level(self, *, certain: bool) -> Level:
        return Level.ERROR if certain and self.preset.complete else Level.WARNING

    def _in_namespace(self, release: Release, namespace: str) -> Iterator[Manifest]:
        if release.remote:
            objects = (each for neighbour in self.neighbours(release) for each in neighbour.objects)
            yield from (each for each in objects if each.namespace == namespace)
        else:
            yield from self.preset.derived(_local_objects).get(namespace, ())

    @cached_property
    def _remote(self) -> dict[ReleaseKey | None, list[Release]]:
        """By the parent, which stands for a cluster."""
        found = defaultdict(list)
        for release in self.preset.releases.values():
            if release.remote:
                found[release.parent].append(release)
        return found

    @cached_property
    def _failed(self) -> list[Release]:
        """On either side: what one side hides must not look new or fixed on the other."""
        releases = [*self.preset.releases.values(), *(self._twin.releases.values() if self._twin else ())]
        return [each for each in releases if each.failure and each.role is not Role.SPARE]


def surroundings(side: Side) -> Iterator[Surroundings]:
    return (Surroundings(side, preset) for preset in side.platform.presets.values())


def installed(side: Side) -> Iterator[tuple[Surroundings, Release]]:
    """Each release whose name is real and whose output is whole, so that its references can be followed."""
    scope = scope_of(side)
    for around in surroundings(side):
        for release in scope.followed(around.preset):
            if release.role is not Role.SPARE and not around.preset.unseen(release.key):
                yield around, release


def blocks_install(release: Release, manifest: Manifest) -> bool:
    """Whether an install or an upgrade fails if this object does."""
    return at_install_or_upgrade(manifest) and release.role is not Role.SPARE


def _local_objects(preset: Preset) -> dict[str, list[Manifest]]:
    """By namespace."""
    found = defaultdict(list)
    for release in preset.local:
        for manifest in release.objects:
            found[manifest.namespace].append(manifest)
    return found

"""What else is in the cluster that a release installs into."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from rules.model.hooks import at_install_or_upgrade
from rules.model.kinds import CRD
from rules.model.manifest import Manifest
from rules.model.preset import Preset
from rules.model.release import Release, Role
from rules.rule import Level, Side


class Surroundings:
    def __init__(self, side: Side, preset: Preset) -> None:
        self.preset = preset
        self._twin = side.other.counterpart(preset) if side.other else None

    def neighbours(self, release: Release) -> Sequence[Release]:
        """The releases in the same cluster, itself among them."""
        if release.remote:
            return [
                each
                for each in self.preset.releases.values()
                if each.remote and each.parent == release.parent
            ]
        return (release, *self.preset.local) if release.role is Role.SPARE else self.preset.local

    def crds(self, release: Release, manifest: Manifest) -> list[Manifest]:
        """Those that define the object's kind, in whichever version."""
        kind = manifest.group, manifest.kind
        if release.remote or release.role is Role.SPARE:
            own = self.neighbours(release) if release.remote else [release]
            if (found := _by_kind(own).get(kind, [])) or release.remote:
                return found
        return self._local_crds.get(kind, [])

    def find(self, release: Release, group: str, kind: str, namespace: str, name: str) -> Manifest | None:
        given = (each for each in self.preset.given_objects if (each.group, each.kind) == (group, kind))
        for candidates in (self._of_kind(release, group, kind), given):
            for each in candidates:
                if each.name == name and each.namespace == namespace:
                    return each
        return None

    def may_appear(self, release: Release, kind: str, namespace: str, name: str) -> bool:
        """Whether a controller, or a release that did not render, may bring the object."""
        if self.preset.profile.manifest.creates(kind, namespace, name):
            return True
        near = {self.preset.root.key, release.parent, *self.preset.ordering.before(release.key)}
        return any(each.target.namespace == namespace or each.key in near for each in self._failed)

    def operated(self, release: Release, namespace: str, name: str) -> bool:
        """Whether there is a custom resource whose operator would give an object this name."""
        passive = self.preset.profile.manifest.passive_groups
        return any(
            each.namespace == namespace
            and f"-{each.name}-" in f"-{name}-"
            and "." in each.group
            and each.group not in passive
            and not each.group.endswith(".k8s.io")
            and not each.kind.endswith(("Monitor", "Scrape", "Rule", "Dashboard"))
            for neighbour in self.neighbours(release)
            for each in neighbour.objects
        )

    def absence_level(self, *, certain: bool) -> Level:
        return Level.ERROR if certain and self.preset.complete else Level.WARNING

    def _of_kind(self, release: Release, group: str, kind: str) -> Iterator[Manifest]:
        # Nearly every reference stays inside its release.
        yield from release.render.of_kind(group, kind)
        for each in self.neighbours(release):
            yield from each.render.of_kind(group, kind)

    @cached_property
    def _local_crds(self) -> dict[tuple[str, str], list[Manifest]]:
        return _by_kind(self.preset.local)

    @cached_property
    def _failed(self) -> list[Release]:
        """On either side: what one side hides must not look new or fixed on the other."""
        releases = [*self.preset.releases.values(), *(self._twin.releases.values() if self._twin else ())]
        return [each for each in releases if each.failure and each.role is not Role.SPARE]


def surroundings(side: Side) -> Iterator[Surroundings]:
    return (Surroundings(side, preset) for preset in side.platform.presets.values())


def installed(side: Side) -> Iterator[tuple[Surroundings, Release]]:
    """Each release whose name is real and whose output is whole, so that its references can be followed."""
    for around in surroundings(side):
        for release in around.preset.judged:
            if release.role is not Role.SPARE and not around.preset.unseen(release.key):
                yield around, release


def blocks_install(release: Release, manifest: Manifest) -> bool:
    """Whether an install or an upgrade fails if this object does."""
    return at_install_or_upgrade(manifest) and release.role is not Role.SPARE


def _by_kind(releases: Sequence[Release]) -> dict[tuple[str, str], list[Manifest]]:
    found = defaultdict(list)
    for release in releases:
        for crd in release.render.of_kind(*CRD):
            for api in crd.serves[:1]:
                found[api.group, api.kind].append(crd)
    return found

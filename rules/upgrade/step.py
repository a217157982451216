"""One preset's way from the base to the head: which releases and objects change, and which go."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from rules.diff.pairs import PresetPair, adds_nothing, edited_folders, preset_pairs
from rules.model.change import Change
from rules.model.declarations import declaration
from rules.model.derived import kept
from rules.model.kinds import CRD
from rules.model.manifest import Manifest, ObjectId, text
from rules.model.preset import Owned, Preset
from rules.model.release import Release, ReleaseKey, Render, Role
from rules.model.upgrade import Rehearsal

KEEP = "helm.sh/resource-policy"
T = TypeVar("T")


class ReleasePair(NamedTuple):
    """Each side has what it renders against a running cluster."""

    old: Release | None
    new: Release | None
    rehearsal: Rehearsal


class ObjectPair(NamedTuple):
    old: Owned
    new: Owned


class Step(Struct, frozen=True, eq=False, dict=True):
    old: Preset
    new: Preset
    # The releases that differ in any way.
    releases: dict[ReleaseKey, ReleasePair]
    # The files that the change edits.
    paths: frozenset[str]
    # Shared by a change's steps.
    _memo: dict[tuple[object, ...], Any]

    def once(self, work: Callable[..., T], *manifests: Manifest) -> T:
        if (key := (work, *(each.digest for each in manifests))) not in self._memo:
            self._memo[key] = work(*manifests)
        result: T = self._memo[key]
        return result

    @cached_property
    def updated(self) -> list[ObjectPair]:
        """The objects that are written over a different version of themselves."""
        return [pair for pair in self._pairs if pair.old.manifest.digest != pair.new.manifest.digest]

    @cached_property
    def moved(self) -> list[ObjectPair]:
        """The objects that a release which stays gives up, and that another one renders."""
        return [
            pair
            for pair in self._pairs
            if pair.old.release.key != pair.new.release.key and self.is_upgraded(pair.old.release)
        ]

    @cached_property
    def dropped(self) -> list[Owned]:
        """The objects that a release which stays gives up, and that no other one takes."""
        return [
            old
            for key, old in self._before.items()
            if self.is_upgraded(old.release) and self._is_dropped(old.manifest, self._after.get(key))
        ]

    @cached_property
    def added(self) -> list[Owned]:
        return [new for key, new in self._after.items() if key not in self._before]

    def successor(self, old: Owned) -> Owned | None:
        return self._after.get(self._identify(*old))

    def is_upgraded(self, release: Release) -> bool:
        """Whether the head has the same Helm release. Flux uninstalls one whose name or namespace changes."""
        new = self.new.releases.get(release.key)
        return new is not None and new.target == release.target

    def is_uninstalled(self, release: Release) -> bool:
        """For a release of the base. One that the head lacks can also be left running."""
        if release.key in self.new.releases:
            return not self.is_upgraded(release)
        if release.role in (Role.APPLICATION, Role.SPARE):
            return False
        if release.role is Role.INSTALLED and release.package in self.new.packages:
            return True
        if (declared := declaration(self.old, release)) is None or is_kept(declared.manifest):
            return False
        if self.successor(declared):
            # Only a fresh install goes without it.
            return False
        return self.is_upgraded(declared.release) or self.is_uninstalled(declared.release)

    @cached_property
    def rendered(self) -> dict[tuple[str, str], list[Owned]]:
        """All the head's objects, by group and kind."""
        found = defaultdict(list)
        for release in self.new.local:
            for manifest in release.objects:
                found[manifest.group, manifest.kind].append(Owned(release, manifest))
        return dict(found)

    @cached_property
    def hooks(self) -> dict[ReleaseKey, list[Manifest]]:
        """The Jobs and Pods that run before a changed release is written."""
        found = defaultdict(list)
        for key, (old, new, _) in self.releases.items():
            for each in new.objects if new else ():
                if ("pre-upgrade" if old else "pre-install") in each.hooks and each.kind in ("Job", "Pod"):
                    found[key].append(each)
        return dict(found)

    @cached_property
    def _pairs(self) -> list[ObjectPair]:
        return [ObjectPair(old, self._after[key]) for key, old in self._before.items() if key in self._after]

    @cached_property
    def _before(self) -> dict[tuple[object, ObjectId], Owned]:
        return self._objects([pair.old for pair in self.releases.values() if pair.old])

    @cached_property
    def _after(self) -> dict[tuple[object, ObjectId], Owned]:
        objects = self._objects([pair.new for pair in self.releases.values() if pair.new])
        # Where two releases render one object, it has not moved as long as its old one still does.
        for key, old in self._before.items():
            new = self.releases[old.release.key].new
            if new and key in objects and objects[key].release is not new:
                objects[key] = self._objects([new]).get(key, objects[key])
        return objects

    def _objects(self, releases: list[Release]) -> dict[tuple[object, ObjectId], Owned]:
        """Without hooks, which Helm makes anew, and the namespaces that the operator marks to be kept."""
        return {
            self._identify(release, manifest): Owned(release, manifest)
            for release in releases
            for manifest in release.objects
            if not manifest.hooks and not (manifest.kind == "Namespace" and manifest.name in self._given)
        }

    @cached_property
    def _given(self) -> set[str]:
        return {each.name for each in self.old.given_objects if each.kind == "Namespace"}

    @cached_property
    def _namespaced(self) -> dict[tuple[str, str], bool]:
        return {}

    def _identify(self, release: Release, manifest: Manifest) -> tuple[object, ObjectId]:
        cluster = release.key if release.role is Role.SPARE else release.remote
        if (kind := (manifest.api_version, manifest.kind)) not in self._namespaced:
            # Only one side may know that the kind has no namespace.
            apis = (side.apis.find(*kind) for side in (self.old, self.new))
            self._namespaced[kind] = all(api.namespaced for api in apis if api)
        namespace = manifest.namespace if self._namespaced[kind] else ""
        return cluster, ObjectId(manifest.group, manifest.kind, namespace, manifest.name)

    def _is_dropped(self, old: Manifest, new: Owned | None) -> bool:
        if new:
            # Helm deletes what leaves `templates/`, even for `crds/`.
            stays = self.releases[new.release.key].old
            return bool(
                new.manifest.in_crds_folder and not old.in_crds_folder and stays and old in stays.objects
            )
        # A release that did not render may be the one that has it now.
        return not self._blind

    @cached_property
    def _blind(self) -> bool:
        return any(
            each.failure and each.chart and not ((was := self.old.releases.get(each.key)) and was.failure)
            for each in self.new.local
        )


@kept
def steps(change: Change) -> list[Step]:
    memo: dict[tuple[object, ...], Any] = {}
    return [
        Step(pair.old, pair.new, dict(_releases(change, pair, pair.old, pair.new)), change.paths, memo)
        for pair in preset_pairs(change)
        # An option that the base does not have is one that no running cluster has set.
        if pair.old and pair.new and pair.old.option == pair.new.option
    ]


def _releases(
    change: Change, pair: PresetPair, base: Preset, head: Preset
) -> Iterator[tuple[ReleaseKey, ReleasePair]]:
    edited, rehearsals = change.derived(edited_folders), change.upgrade.rehearsals()
    affected = {key for key, old, new in pair.unlike if not (old and new) or _differ(old, new)}
    for key, old, new in pair.visible(
        (key, old, new)
        for key, old, new in pair.twins
        if key in affected
        or (pair.label, key) in rehearsals
        or (new and new.chart and new.chart.path in edited)
    ):
        if any(each and each.failure for each in (old, new)) or adds_nothing(base, head, key):
            continue
        if old and new and (old.role is Role.SPARE) != (new.role is Role.SPARE):
            continue
        before, after, *_ = rehearsal = rehearsals.get((pair.label, key), Rehearsal())
        if not any(each and each.failure for each in (before, after)):
            old, new = _with(old, before), _with(new, after)
        yield key, ReleasePair(old, new, rehearsal)


def _differ(old: Release, new: Release) -> bool:
    return (old.target, old.chart, old.render.digests) != (new.target, new.chart, new.render.digests)


def _with(release: Release | None, render: Render | None) -> Release | None:
    return replace(release, render=render) if release and render else release


def is_crd(manifest: Manifest) -> bool:
    return (manifest.group, manifest.kind) == CRD


def is_kept(manifest: Manifest) -> bool:
    """Whether Helm leaves it in the cluster once the release stops rendering it."""
    return manifest.in_crds_folder or (
        KEEP.encode() in manifest.json and text(manifest.body, "metadata", "annotations", KEEP) == "keep"
    )


def holds_data(preset: Preset, manifest: Manifest) -> bool:
    if (manifest.group, manifest.kind) == ("apps", "StatefulSet"):
        return bool(manifest.get("spec", "volumeClaimTemplates"))
    if not manifest.group:
        return manifest.kind in ("Namespace", "PersistentVolume", "PersistentVolumeClaim")
    return is_crd(manifest) or f"{manifest.kind}.{manifest.group}" in preset.profile.upgrade.data_kinds

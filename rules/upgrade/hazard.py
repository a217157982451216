"""What can go wrong in an upgrade, and what a script would have to do about it."""

import json
from collections.abc import Iterable
from enum import Enum, auto
from typing import NamedTuple

from rules.model.declarations import declaration
from rules.model.fields import mapping
from rules.model.kinds import HELM_RELEASE
from rules.model.location import Location
from rules.model.manifest import text
from rules.model.preset import Owned, Preset
from rules.model.release import Release, Role
from rules.model.upgrade import ownership
from rules.rule import Level, Patch
from rules.upgrade.schemas import EACH, Narrowing


class Action(Enum):
    DELETE = auto()
    # Annotate it so that Helm does not delete it.
    KEEP = auto()
    # Annotate it as another release's.
    ADOPT = auto()
    PATCH = auto()
    # Apply a chart's CRDs.
    APPLY = auto()
    READ = auto()


class Instance(NamedTuple):
    """Stands for all of an application's instances, whose real names only a cluster knows."""

    kind: str
    release: str


class Target(NamedTuple):
    group: str
    kind: str
    namespace: str
    name: str
    labels: dict[str, str]
    instance: Instance | None = None
    plural: str = ""


class Remedy(NamedTuple):
    action: Action
    target: Target
    # What the script must name besides, such as the key that it converts.
    mentions: tuple[str, ...] = ()
    # For the skeleton: what follows the object in the command.
    arguments: tuple[str, ...] = ()
    # For the skeleton: what its author has to add before the command.
    caution: str = ""
    # It destroys data, so only a script that comes with the change can have meant it.
    destroys: bool = False


class Need(NamedTuple):
    """One thing that a hazard hurts. Any one remedy settles it, and the skeleton shows the first."""

    subject: str
    level: Level
    remedies: tuple[Remedy, ...]
    # A new script that does this may settle it with a program of its own, so the error is not certain.
    sign: Remedy | None = None


class Hazard(NamedTuple):
    key: tuple[object, ...]
    message: str
    # Leads the list of the needs' subjects.
    lead: str
    needs: list[Need]
    help: str
    location: Location
    # The release that is hurt comes first.
    releases: tuple[Release, ...]
    # Set where one key is a better fix than a script.
    patch: Patch | None = None


def object_target(preset: Preset, owned: Owned) -> Target:
    release, manifest = owned
    api = preset.apis.find(manifest.api_version, manifest.kind)
    labels = mapping(manifest.body, "metadata", "labels") | ownership(release.key, release.target)["labels"]
    return Target(*preset.identify(manifest), labels, instance_of(preset, release), api.plural if api else "")


def release_target(preset: Preset, release: Release) -> Target:
    """Its HelmRelease."""
    declared, instance = declaration(preset, release), instance_of(preset, release)
    if declared and (declared.manifest.group, declared.manifest.kind) == HELM_RELEASE:
        return object_target(preset, declared)
    labels = (
        {preset.profile.applications.label: instance.kind}
        if instance
        else {preset.profile.upgrade.package_label: release.package or ""}
    )
    return Target(*HELM_RELEASE, *release.key, labels, instance)


def instance_of(preset: Preset, release: Release) -> Instance | None:
    if release.role is Role.APPLICATION and (declared := declaration(preset, release)):
        return Instance(text(declared.manifest.body, "spec", "application", "kind"), release.key.name)
    return instance_of(preset, preset.releases[release.parent]) if release.parent else None


def forgetting(preset: Preset, release: Release) -> Remedy:
    """Without its history, Helm does not know what a release had, and so deletes none of it."""
    name, instance = release.target.name, instance_of(preset, release)
    labels = {"owner": "helm", "name": name}
    history = Target("", "Secret", release.key.namespace, f"sh.helm.release.v1.{name}.v1", labels, instance)
    return Remedy(Action.DELETE, history, ("helm", instance.kind if instance else name))


def suspending(target: Target) -> Remedy:
    """Flux does not uninstall a HelmRelease that is deleted while it is suspended."""
    return Remedy(Action.PATCH, target, ("suspend",), ("--type=merge", "-p", '{"spec":{"suspend":true}}'))


def sparing(preset: Preset, owned: Owned) -> tuple[Remedy, ...]:
    """The ways to stop an upgrade from deleting an object. An uninstall reads no live annotation."""
    return Remedy(Action.KEEP, object_target(preset, owned)), forgetting(preset, owned.release)


def deleting(preset: Preset, owned: Owned, *arguments: str) -> Remedy:
    return Remedy(Action.DELETE, object_target(preset, owned), arguments=arguments)


def destroying(preset: Preset, owned: Owned) -> Remedy:
    return deleting(preset, owned)._replace(destroys=True)


def by_release(objects: Iterable[Owned]) -> Iterable[tuple[Release, list[Owned]]]:
    groups: dict[object, tuple[Release, list[Owned]]] = {}
    for owned in objects:
        groups.setdefault(owned.release.key, (owned.release, []))[1].append(owned)
    return groups.values()


def chart_location(release: Release) -> Location:
    """Where to point when the template at fault is gone."""
    return Location(f"{release.chart.path}/Chart.yaml") if release.chart else release.location


def parent_location(head: Preset, gone: Release) -> Location:
    """Where to point when the release itself is gone."""
    return chart_location(head.releases.get(gone.parent or gone.key, head.root))


def converting(target: Target, loss: Narrowing, *prefix: str) -> Remedy:
    """A patch of the stored value. The skeleton's clears it, which is right once its heir is set."""
    path = [*prefix, *(step if step != EACH else "NAME" for step in loss.path or ("KEY",))]
    patch = "".join(f"{{{json.dumps(step)}:" for step in path) + "null" + "}" * len(path)
    key = [step for step in loss.path if step != EACH][-1:]
    caution = "This only clears the value. Put its conversion in the patch."
    return Remedy(Action.PATCH, target, tuple(key), ("--type=merge", "-p", patch), caution)

"""A pod needs a Secret or a ConfigMap from a release that is not ordered before its own.

The pod waits until the object is there, so this is a warning, unless the provider waits for the
consumer. An object that no release renders is left alone, since a controller may create it.
A pre-install hook that needs an ordinary object of its own release hangs a fresh install.

Fails, where another release renders `settings` and nothing orders the two:

    envFrom:
    - configMapRef: {name: settings}

Passes: the same, with a `dependsOn` on that release, or with `optional: true`.
"""

from collections import defaultdict
from collections.abc import Iterator

from rules import offers
from rules.model.derived import kept
from rules.model.hooks import at_install, comes_after_hook, holds_back_install
from rules.model.manifest import Manifest
from rules.model.pods import BUILT_IN_WORKLOADS, is_awaited, pods
from rules.model.preset import Preset
from rules.model.release import Release, Render
from rules.order.mounts import Mount, may_mount, mounts
from rules.order.needs import Need, consumers, races_and_hangs
from rules.rule import Level, Problem, Side, side_rule
from rules.words import quote

_WORKLOAD_KINDS = {kind for _, kind in BUILT_IN_WORKLOADS}


@side_rule("order/late-mount", offers.mountables)
def rule(side: Side) -> Iterator[Problem]:
    yield from races_and_hangs(side.platform, _needs, "pods cannot start")
    for preset in side.platform.presets.values():
        for release in consumers(preset):
            yield from _own_mounts(preset, release)


def _own_mounts(preset: Preset, release: Release) -> Iterator[Problem]:
    hooks = [each for each in _workloads(release.render) if each.hooks and holds_back_install(each)]
    for hook in hooks:
        for mount in _awaited_mounts(hook):
            if comes_after_hook(preset, release, hook, *mount):
                yield Problem(
                    key=(release.key, *mount),
                    # Another hook may create it.
                    level=Level.ERROR if len(hooks) == 1 and preset.complete else Level.WARNING,
                    message=f"The pre-install hook {quote(hook)} of {quote(release)} needs the {mount.kind} "
                    f"{quote(mount.name)}, which Helm creates only after the hook has finished.",
                    help=f"Make the {mount.kind} a pre-install hook too, with a lower weight.",
                    location=hook.at("spec", mount.name),
                    releases=(release.key,),
                    preset=preset,
                )


def _needs(preset: Preset, release: Release) -> Iterator[Need]:
    for manifest in filter(may_mount, _workloads(release.render)):
        # Most namespaces have one release, whose workloads then need not be decoded.
        there = preset.derived(_holders).get(manifest.namespace, {})
        if all(each is release for found in there.values() for each in found):
            continue
        for mount in _awaited_mounts(manifest):
            if mount in there and not any(each is release for each in there[mount]):
                what = f"the {mount.kind} {quote(f'{manifest.namespace}/{mount.name}')}"
                yield Need(preset, release, there[mount], what, manifest.at("spec", mount.name))


@kept
def _workloads(render: Render) -> list[Manifest]:
    return [
        each
        for each in render.objects
        if each.kind in _WORKLOAD_KINDS and (each.group, each.kind) in BUILT_IN_WORKLOADS and at_install(each)
    ]


@kept
def _awaited_mounts(workload: Manifest) -> list[Mount]:
    return [mount for pod in pods(workload) for mount in mounts(pod.spec)] if is_awaited(workload) else []


def _holders(preset: Preset) -> dict[str, dict[Mount, list[Release]]]:
    """By namespace, without what is there anyway."""
    given = {(each.namespace, each.kind, each.name) for each in preset.given_objects}
    holders: dict[str, dict[Mount, list[Release]]] = defaultdict(lambda: defaultdict(list))
    for release in preset.local:
        for namespace, mount in _mountable(release.render):
            if (namespace, *mount) not in given:
                holders[namespace][mount].append(release)
    return holders


@kept
def _mountable(render: Render) -> list[tuple[str, Mount]]:
    return [
        (each.namespace, Mount(kind, each.name))
        for kind in ("Secret", "ConfigMap")
        for each in render.of_kind("", kind)
    ]

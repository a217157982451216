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

from rules.model.hooks import at_install, comes_after_hook, holds_back_install
from rules.model.pods import BUILT_IN_WORKLOADS, is_awaited, pods
from rules.model.preset import Preset
from rules.model.release import Release
from rules.order.mounts import Mount, mounts
from rules.order.needs import Need, consumers, races_and_hangs
from rules.rule import Level, Problem, Side, side_rule
from rules.words import quote


@side_rule("order/late-mount")
def rule(side: Side) -> Iterator[Problem]:
    yield from races_and_hangs(side.platform, _needs, "pods cannot start")
    for preset in side.platform.presets.values():
        for release in consumers(preset):
            yield from _own_mounts(preset, release)


def _own_mounts(preset: Preset, release: Release) -> Iterator[Problem]:
    hooks = [each for each in release.objects if each.hooks and holds_back_install(each)]
    for hook in hooks:
        for mount in (mount for pod in pods(hook) for mount in mounts(pod.spec)):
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
    holders = preset.derived(_holders)
    for manifest in release.objects:
        # Most namespaces have one release, whose workloads then need not be decoded.
        there = holders.get(manifest.namespace, {})
        if (manifest.group, manifest.kind) not in BUILT_IN_WORKLOADS or all(
            each is release for found in there.values() for each in found
        ):
            continue
        if at_install(manifest) and is_awaited(manifest):
            for mount in (mount for pod in pods(manifest) for mount in mounts(pod.spec)):
                what = f"the {mount.kind} {quote(f'{manifest.namespace}/{mount.name}')}"
                yield Need(preset, release, there.get(mount, ()), what, manifest.at("spec", mount.name))


def _holders(preset: Preset) -> dict[str, dict[Mount, list[Release]]]:
    """By namespace, without what is there anyway."""
    given = {(each.namespace, each.kind, each.name) for each in preset.given_objects}
    holders: dict[str, dict[Mount, list[Release]]] = defaultdict(lambda: defaultdict(list))
    for kind in "Secret", "ConfigMap":
        for release, manifest in preset.of_kind("", kind):
            if (manifest.namespace, kind, manifest.name) not in given:
                holders[manifest.namespace][Mount(kind, manifest.name)].append(release)
    return holders

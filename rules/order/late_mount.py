"""A pod needs a Secret or a ConfigMap from a release that is not ordered before its own.

The pod waits until the object is there, so this is a warning, unless the provider waits for the
consumer. An object that no release renders is left alone, since a controller may create it.

Fails, where another release renders `settings` and nothing orders the two:

    envFrom:
    - configMapRef: {name: settings}

Passes: the same, with a `dependsOn` on that release, or with `optional: true`.
"""

from collections import defaultdict
from collections.abc import Iterator

from rules.model.hooks import at_install
from rules.model.pods import BUILT_IN_WORKLOADS, pods
from rules.model.preset import Preset
from rules.model.release import Release
from rules.order.mounts import Mount, mounts
from rules.order.needs import Need, races_and_hangs
from rules.rule import Problem, Side, side_rule
from rules.words import quote


@side_rule("order/late-mount")
def rule(side: Side) -> Iterator[Problem]:
    return races_and_hangs(side.platform, _needs, "pods cannot start")


def _needs(preset: Preset, release: Release) -> Iterator[Need]:
    holders = preset.derived(_holders)
    for manifest in release.objects:
        # Helm does not wait for a CronJob's pods.
        if (manifest.group, manifest.kind) not in BUILT_IN_WORKLOADS or manifest.kind == "CronJob":
            continue
        # Most namespaces have one release, whose workloads then need not be decoded.
        there = holders.get(manifest.namespace, {})
        if at_install(manifest) and any(each is not release for found in there.values() for each in found):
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

"""A workload's node selector or required node affinity fits none of a preset's nodes.

Its pods stay Pending. That is an error where Helm waits for them in an install or an upgrade. It is a
warning for a DaemonSet, which is Ready with no pods, and for a CronJob, a delete or rollback hook, or
pods inside a custom resource.

The nodes are `scheduling.pools` in the profile. A label that a pool neither has nor rules out, such as
a GPU's, is taken to be on some of its nodes. Resource requests and affinity between pods are not judged,
and neither are releases that install into another cluster.

Fails, on a hosted cluster, which has no control-plane nodes:

    nodeSelector:
      node-role.kubernetes.io/control-plane: ""

Passes: the same label under `preferredDuringSchedulingIgnoredDuringExecution`.
"""

from collections.abc import Iterator

from rules import offers
from rules.model.declarations import waits_for_pods
from rules.model.hooks import at_install_or_upgrade
from rules.model.pods import is_awaited
from rules.model.preset import Preset
from rules.rule import Level, Problem, preset_rule
from rules.scheduling.matcher import Requirement
from rules.scheduling.nodes import Node, nodes
from rules.scheduling.workloads import Workload, at_risk
from rules.words import listing, quote


@preset_rule("scheduling/no-node", offers.releases)
def rule(preset: Preset) -> Iterator[Problem]:
    pools = nodes(preset)
    for workload in at_risk(preset):
        if any(map(workload.placement.selects, pools)):
            continue
        failed = [each for each in workload.placement.requirements if not all(map(each.allows, pools))]
        # Charts ship one DaemonSet for each operating system, and mean the others to stay empty.
        if workload.is_daemon and any(each.key == "kubernetes.io/os" for each in failed):
            continue
        level, outcome = _outcome(preset, workload)
        asked = f"it asks for {listing(failed)}" if failed else "its node affinity has an empty term"
        yield Problem(
            key=workload.key,
            level=level,
            message=f"{workload.subject} fits no node: {asked}{_instead(failed, pools)}. {outcome}",
            help="Select labels that the nodes of these presets have, or make the affinity a preference. "
            "If such nodes do exist, add them to `scheduling.pools` in `.cozybot.yaml`.",
            location=workload.at(
                "affinity" if not set(failed) & set(workload.placement.selector) else "nodeSelector"
            ),
            releases=(workload.release.key,),
        )


def _instead(failed: list[Requirement], pools: list[Node]) -> str:
    present = [
        f"{quote(node.name)} nodes have {quote(Requirement(key, 'In', (value,)))}"
        for key in dict.fromkeys(each.key for each in failed)
        for node in pools
        if (value := node.labels.get(key)) is not None
    ]
    return f", but {' and '.join(present) or f'there are only {listing(node.name for node in pools)} nodes'}"


def _outcome(preset: Preset, workload: Workload) -> tuple[Level, str]:
    if workload.is_daemon:
        return Level.WARNING, "It gets no pods, and the release is Ready all the same."
    manifest = workload.manifest
    waits = manifest.hooks or waits_for_pods(preset, workload.release)
    if waits and at_install_or_upgrade(manifest) and is_awaited(manifest):
        return Level.ERROR, "Its pods stay Pending, so the release never becomes Ready."
    return Level.WARNING, "Its pods would stay Pending."

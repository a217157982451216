"""A workload selects nodes whose taint it does not tolerate.

It is reported if that leaves it no node at all. A DaemonSet is also reported if it asks for a pool by
its label and misses just that pool. This is a warning because a small cluster may have the taint
lifted, which is how the fault gets past tests. The tolerations that Kubernetes adds by itself count.

Fails:

    nodeSelector:
      node-role.kubernetes.io/control-plane: ""

Passes: the same, with

    tolerations:
    - key: node-role.kubernetes.io/control-plane
      operator: Exists
      effect: NoSchedule
"""

from collections.abc import Iterator

from rules import offers
from rules.model.preset import Preset
from rules.rule import Level, Problem, preset_rule
from rules.scheduling.nodes import Node, nodes, toleration_lines
from rules.scheduling.workloads import Workload, at_risk
from rules.words import listing


@preset_rule("scheduling/untolerated-taint", offers.nothing)
def rule(preset: Preset) -> Iterator[Problem]:
    pools = nodes(preset)
    for workload in at_risk(preset):
        placement = workload.placement
        missed = [node for node in pools if placement.selects(node) and not placement.fits(node)]
        if any(map(placement.fits, pools)):
            missed = [node for node in missed if workload.is_daemon and _asked_for(node, workload, pools)]
        if not missed:
            continue
        taints = dict.fromkeys(taint for node in missed for taint in placement.untolerated(node.taints))
        outcome = "it gets no pods there" if workload.is_daemon else "its pods stay Pending"
        unless = "" if workload.pod.built_in else ", unless its controller adds the toleration"
        yield Problem(
            key=workload.key,
            level=Level.WARNING,
            message=f"{workload.subject} selects {listing(node.name for node in missed)} nodes but does not "
            f"tolerate {listing(taints)}, so {outcome}{unless}.",
            help="Add the toleration, or select other nodes.",
            edit=toleration_lines(taints),
            location=workload.at(
                "tolerations" if workload.pod.spec.get("tolerations") else workload.selector_field
            ),
            releases=(workload.release.key,),
        )


def _asked_for(node: Node, workload: Workload, pools: list[Node]) -> bool:
    """Whether it names a label that sets this pool apart."""
    return any(
        each.needs_label
        and each.key in node.labels
        and each.allows(node)
        and not all(map(each.allows, pools))
        for each in workload.placement.requirements
    )

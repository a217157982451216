"""Every workload needs a node that it can run on."""

from rules.scheduling import (
    network_deadlock,
    no_node,
    placement_changed,
    tolerates_everything,
    untolerated_taint,
)

RULES = (
    no_node.rule,
    untolerated_taint.rule,
    network_deadlock.rule,
    tolerates_everything.rule,
    placement_changed.rule,
)

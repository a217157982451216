"""Every workload needs a node that it can run on."""

RULES = ()

"""Every rule. A new one is a module, and a line in its family's table."""

from rules import backport, graph, manifest, migration, order, policy, render, scheduling, upgrade
from rules.rule import Rule

RULES: tuple[Rule, ...] = (
    *render.RULES,
    *graph.RULES,
    *order.RULES,
    *scheduling.RULES,
    *manifest.RULES,
    *upgrade.RULES,
    *migration.RULES,
    *backport.RULES,
    *policy.RULES,
)

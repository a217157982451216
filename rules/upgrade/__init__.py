"""An upgrade from the base must go through, and lose nothing."""

from rules.upgrade import go_modules, library_needs, no_migration_needed, restarts_pods, undecided
from rules.upgrade.hazard_rules import HAZARD_RULES

RULES = (
    *HAZARD_RULES,
    restarts_pods.rule,
    go_modules.rule,
    library_needs.rule,
    no_migration_needed.rule,
    undecided.rule,
)

"""Every rule. A new one is a module and a line here."""

from rules.graph import cycle, malformed, missing_package, unknown_reference
from rules.migration import gap, stamp, target
from rules.render import duplicate_key, failed, limit

RULES = (
    failed.rule,
    limit.rule,
    duplicate_key.rule,
    cycle.rule,
    missing_package.rule,
    unknown_reference.rule,
    malformed.rule,
    gap.rule,
    target.rule,
    stamp.rule,
)

"""Every dependency must exist and be able to finish."""

from rules.graph import cycle, malformed, missing_package, unknown_reference

RULES = (
    cycle.rule,
    missing_package.rule,
    unknown_reference.rule,
    malformed.rule,
)

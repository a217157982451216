"""Script N takes a cluster from version N to N+1."""

from rules.migration import gap, stamp, target

RULES = (
    gap.rule,
    target.rule,
    stamp.rule,
)

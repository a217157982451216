"""Script N takes a cluster from version N to N+1."""

from rules.migration import gap, number_taken, released_edit, stamp, target

RULES = (
    gap.rule,
    target.rule,
    stamp.rule,
    number_taken.rule,
    released_edit.rule,
)

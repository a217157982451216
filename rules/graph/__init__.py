"""Every dependency must exist and be able to finish."""

from rules.graph import (
    cycle,
    ignored_values,
    malformed,
    missing_chart,
    missing_package,
    missing_release,
    shared_object,
    unknown_reference,
    unreachable_source,
    unread_value,
)

RULES = (
    cycle.rule,
    missing_package.rule,
    missing_release.rule,
    missing_chart.rule,
    unknown_reference.rule,
    malformed.rule,
    shared_object.rule,
    ignored_values.rule,
    unread_value.rule,
    unreachable_source.rule,
)

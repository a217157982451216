"""What a release needs must be there before it."""

from rules.order import (
    admission_policy,
    gate,
    late_api,
    late_mount,
    late_namespace,
    missing_api,
    missing_namespace,
    own_api,
    webhook,
)

RULES = (
    late_api.rule,
    own_api.rule,
    missing_api.rule,
    admission_policy.rule,
    webhook.rule,
    late_namespace.rule,
    missing_namespace.rule,
    late_mount.rule,
    gate.rule,
)

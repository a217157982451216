"""The rules whose findings ask for a migration."""

from rules.upgrade import (
    crd_in_use,
    crd_removed,
    crd_schema,
    crd_version,
    data_removed,
    immutable_field,
    left_behind,
    object_moved,
    release_removed,
    render_failed,
    stale_crds,
    stored_values,
)

HAZARD_RULES = (
    render_failed.rule,
    immutable_field.rule,
    data_removed.rule,
    object_moved.rule,
    release_removed.rule,
    left_behind.rule,
    crd_removed.rule,
    crd_in_use.rule,
    crd_version.rule,
    crd_schema.rule,
    stale_crds.rule,
    stored_values.rule,
)

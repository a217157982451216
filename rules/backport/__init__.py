"""A change must also work on the release branches."""

from rules.backport import (
    affected,
    broken,
    conflict,
    empty,
    patch_crd_field,
    patch_library,
    patch_migration,
    skipped_migration,
    untried,
)

# What a patch release should not carry. That shows even where the pick has a conflict.
CARGO_RULES = (
    patch_migration.rule,
    patch_crd_field.rule,
    patch_library.rule,
)
# These tell the pull request into the base how its backports went, so they run last.
OUTCOME_RULES = (
    conflict.rule,
    empty.rule,
    broken.rule,
    untried.rule,
    affected.rule,
)
RULES = (skipped_migration.rule, *CARGO_RULES, *OUTCOME_RULES)

"""The root chart changes, and nothing in the change needs a migration.

This note answers the reviewer's question, and gives the reason. It never blocks.

Fails, in the sense that the note is given:

    dependsOn:
    - acme.engine  # new, and installed in the base

Passes: a change that leaves the root chart alone, brings a migration, or has a hazard.
"""

from collections.abc import Iterator

from rules.model.change import Change
from rules.rule import Level, Problem, change_rule
from rules.upgrade.root_change import root_change


@change_rule("upgrade/no-migration-needed")
def rule(change: Change) -> Iterator[Problem]:
    found = root_change(change)
    if found is None or found.doubts:
        return
    reasons = found.reasons or ["the root chart renders what it did, in every preset and option tried"]
    if len(reasons) > 1:
        reasons = [reason.removeprefix("only ") for reason in reasons]
    yield Problem(
        key=(),
        level=Level.NOTE,
        message=f"No migration needed: {'; '.join(reasons)}.",
        help="The simulated upgrade from the base found no hazard.",
        location=found.location,
    )

"""The target version is not one more than the last migration.

Scripts run up to the target less one. With a lower target the last script never runs, and with a
higher one the upgrade stops at a script that does not exist.

Fails, where the last script is 3:

    targetVersion: 3

Passes:

    targetVersion: 4
"""

from collections.abc import Iterator

from rules.rule import Level, Patch, Problem, Side, side_rule
from rules.words import quote


@side_rule("migration/target")
def rule(side: Side) -> Iterator[Problem]:
    migrations = side.platform.migrations
    if not migrations.scripts or migrations.target_location is None:
        return
    key, target, last = (
        side.platform.profile.migrations.target_key,
        migrations.target,
        max(migrations.scripts),
    )
    if target == last + 1:
        return
    too_high = target is not None and target > last
    outcome = (
        f"an upgrade stops at {last + 1}, which does not exist"
        if too_high
        else f"migration {last} never runs"
    )
    yield Problem(
        key=(last, too_high),
        level=Level.ERROR,
        message=f"{quote(key)} is {'not a number' if target is None else target}, so {outcome}.",
        help=f"Set it to {last + 1}, one more than the last script.",
        edit=f"{key.rpartition('.')[2]}: {last + 1}",
        patch=Patch(migrations.target_location, last + 1),
        location=migrations.target_location,
    )

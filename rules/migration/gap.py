"""Migration scripts are not numbered one after the other.

The runner goes through every number up to the target, and stops at one that has no script. On a release
branch, a number that a newer line has is left to `backport/skipped-migration`.

Fails:

    migrations/1  migrations/2  migrations/4

Passes:

    migrations/1  migrations/2  migrations/3
"""

from collections.abc import Iterator
from itertools import pairwise

from rules.model.location import Location
from rules.rule import Level, Problem, Side, side_rule


@side_rule("migration/gap")
def rule(side: Side) -> Iterator[Problem]:
    scripts = side.platform.migrations.scripts
    for lower, upper in pairwise(sorted(scripts)):
        if upper > lower + 1 and not _awaits_backport(side, range(lower + 1, upper)):
            missing = f"{lower + 1}" if upper == lower + 2 else f"{lower + 1} to {upper - 1}"
            yield Problem(
                key=(lower + 1,),
                level=Level.ERROR,
                message=f"There is no migration {missing}: {lower} is followed by {upper}. "
                "An upgrade cannot get past the gap.",
                help=f"Add what is missing, or renumber {upper} as {lower + 1} if no other branch has it.",
                location=Location(scripts[upper].path),
            )


def _awaits_backport(side: Side, gap: range) -> bool:
    """Judged by the head on both sides, so that filling the gap still shows as a repair."""
    if side.change is None:
        return False
    elsewhere = {number for line in side.change.lines.newer.values() for number in line.scripts}
    return any(number in gap for number in elsewhere - side.change.head.migrations.scripts.keys())

"""A new migration has a number that something else has taken.

A cluster runs each number once, so two scripts cannot share one. It is an error where the base has
taken the number since the branch started, and a warning where another open pull request adds it too.

Fails: the branch adds `migrations/3`, and so did the base in the meantime.

Passes: the branch is rebased, and its script is `migrations/4`.
"""

from collections.abc import Iterator

from rules.model.change import Change
from rules.model.location import Location
from rules.rule import Level, Problem, change_rule


@change_rule("migration/number-taken")
def rule(change: Change) -> Iterator[Problem]:
    scripts, tip = change.head.migrations.scripts, change.upgrade.tip_migrations.scripts
    for offset, number in enumerate(sorted(scripts.keys() - change.base.migrations.scripts.keys()), 1):
        script = scripts[number]
        rivals = sorted(pull for pull, paths in change.pull.added_by_others.items() if script.path in paths)
        if number in tip and tip[number].text != script.text:
            free = max(tip) + offset
            yield Problem(
                key=(number,),
                level=Level.ERROR,
                message=f"The base has meanwhile taken migration {number} for another script.",
                help=f"Rebase, rename the script to {free}, and make its stamp and the target {free + 1}.",
                edit=f"git mv {script.path} {change.head.migrations.folder}/{free}",
                location=Location(script.path),
            )
        elif rivals:
            yield Problem(
                key=(number, "open"),
                level=Level.WARNING,
                message=f"Migration {number} is also added by open pull request "
                f"{', '.join(f'#{pull}' for pull in rivals)}.",
                help="Whichever merges later must renumber its script, its stamp and the target.",
                location=Location(script.path),
            )

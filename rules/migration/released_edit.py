"""A migration that is in a release is edited.

Clusters that are past it never run it again. That is right for a fix to a script that clusters get
stuck in, and wrong for new work, so this is a note. Comments do not count.

Fails: a command is added to `migrations/2`, which the tag `v1.0.0` has.

Passes: the command goes into a new script.
"""

from collections.abc import Iterator

from rules.migration.shell import logical_lines
from rules.model.change import Change
from rules.model.location import Location
from rules.rule import Level, Problem, change_rule
from rules.words import quote


@change_rule("migration/released-edit")
def rule(change: Change) -> Iterator[Problem]:
    for number, tag in change.upgrade.released.items():
        old, new = (side.migrations.scripts[number] for side in (change.base, change.head))
        was, now = ([line.text.split() for line in logical_lines(each.text)] for each in (old, new))
        if was != now:
            yield Problem(
                key=(number,),
                level=Level.NOTE,
                message=f"Migration {number} is in release {quote(tag)}, so clusters that are past it will "
                "not run this edit.",
                help="If those clusters need it too, put it in a new migration.",
                location=Location(new.path),
            )

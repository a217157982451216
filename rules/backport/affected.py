"""A maintained release branch has the fault that this change repairs, and no backport is asked for.

The newest release branches are maintained, and `backports.maintained` says how many.

Fails, with no label:

    main:         repairs a dependency on a package that is not installed
    release-1.4:  has that dependency too

Passes:

    the same change, with the label backport
"""

from collections.abc import Iterator

from rules.model.change import Change
from rules.rule import Level, Problem, change_rule
from rules.words import listing


@change_rule("backport/affected")
def rule(change: Change) -> Iterator[Problem]:
    if not (affected := change.lines.affected):
        return
    labels = [label for label in affected.values() if label]
    how = f"Label it {listing(labels)}" if len(labels) == len(affected) else "Backport it"
    have = "has" if len(affected) == 1 else "have"
    yield Problem(
        key=(),
        level=Level.NOTE,
        message=f"{listing(affected)} also {have} a fault that this repairs.",
        help=f"{how} to repair it there.",
        location=None,
    )

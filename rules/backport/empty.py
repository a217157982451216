"""The backport will stop at a commit that changes nothing on the target.

`git cherry-pick` stops at such a commit as it does at a conflict, even where the change as a whole applies.

Fails, where the target has one of two commits already:

    main:         raise the limit, add a probe
    release-1.4:  raise the limit

Passes, with the two squashed into one:

    main:         raise the limit and add a probe
    release-1.4:  raise the limit
"""

from collections.abc import Iterator

from rules.model.backport import Outcome
from rules.model.change import Change
from rules.rule import Level, Problem, change_rule
from rules.words import quote


@change_rule("backport/empty")
def rule(change: Change) -> Iterator[Problem]:
    for backport in change.lines.backports:
        if backport.outcome is Outcome.EMPTY and (commit := backport.stopped_at):
            yield Problem(
                key=(backport.target,),
                level=Level.WARNING,
                message=f"The backport to {quote(backport.target)} will stop: {quote(commit.subject)} "
                "changes nothing there.",
                help="Squash that commit into another before the merge, or backport by hand without it.",
                location=None,
            )

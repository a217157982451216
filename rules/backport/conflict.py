"""The backport will stop at a conflict.

Commits are picked one by one, without merge commits. The finding names the first that conflicts, its
files, and the earlier pull requests that the target lacks and that touch those lines. Where it says that
picking those first is enough, that has been tried.

Fails, where the change edits a line that the main branch got after the release:

    main:         replicas: 2  ->  replicas: 3
    release-1.4:  replicas: 1

Passes:

    main:         replicas: 2  ->  replicas: 3
    release-1.4:  replicas: 2
"""

from collections.abc import Iterator

from rules.model.backport import Backport, Outcome
from rules.model.change import Change
from rules.model.location import Location
from rules.rule import Level, Problem, change_rule
from rules.words import listing, quote


@change_rule("backport/conflict")
def rule(change: Change) -> Iterator[Problem]:
    for backport in change.lines.backports:
        if backport.outcome is Outcome.CONFLICT:
            paths = [each.path for each in backport.conflicts]
            yield Problem(
                key=(backport.target,),
                level=Level.WARNING,
                message=f"The backport to {quote(backport.target)} will stop at a conflict "
                f"in {listing(paths, most=4)}.",
                help=_advice(backport),
                location=next((Location(path) for path in paths if path in change.paths), None),
            )


def _advice(backport: Backport) -> str:
    if backport.proven:
        return (
            f"Backport {listing(each.name for each in backport.prerequisites)} first, or resolve it by hand."
        )
    return "Backport it by hand after the merge, with the commands that are listed for this target."

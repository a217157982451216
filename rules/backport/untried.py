"""A backport was asked for and could not be tried.

The branch does not exist, the repository has fewer release branches than the label needs, or the clone
lacks them.

Fails, with the label `backport-previous` and these branches:

    main  release-1.4

Passes:

    main  release-1.3  release-1.4
"""

from collections.abc import Iterator

from rules.model.change import Change
from rules.rule import Level, Problem, change_rule


@change_rule("backport/untried")
def rule(change: Change) -> Iterator[Problem]:
    for what, why in change.lines.untried:
        yield Problem(
            key=(what,),
            level=Level.WARNING,
            message=f"A backport could not be tried. {why}",
            help="Check the branch or the label, and that the release branches have been fetched.",
            location=None,
        )

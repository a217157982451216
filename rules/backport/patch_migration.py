"""A patch release would carry a migration.

A migration changes live objects and moves the cluster's stamp, which people do not expect of a patch
release and cannot undo by going back to the release before.

Fails, on a release branch:

    + migrations/37

Passes, with the same work in a chart:

    + templates/pre-upgrade-hook.yaml
"""

from collections.abc import Iterator

from rules.backport.patch import patched_branch
from rules.model.change import Change
from rules.model.location import Location
from rules.rule import Level, Problem, change_rule
from rules.words import quote


@change_rule("backport/patch-migration")
def rule(change: Change) -> Iterator[Problem]:
    scripts = change.head.migrations.scripts
    added = sorted(scripts.keys() - change.base.migrations.scripts.keys())
    if added and (branch := patched_branch(change)):
        which = f"migration{'s' * (len(added) > 1)} {', '.join(map(str, added))}"
        yield Problem(
            key=(),
            level=Level.WARNING,
            message=f"A patch release of {quote(branch)} would carry {which}.",
            help="If the fix needs it, keep the number that it has on the main branch and bring every "
            "earlier script along. Otherwise do the work in a chart's pre-upgrade hook.",
            location=Location(scripts[added[0]].path),
        )

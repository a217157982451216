"""A cluster on this release branch would skip a migration when it upgrades to a newer line.

The stamp is one number for all lines. A cluster that has passed number N here never runs script N of the
main branch or of a newer release branch. So N must be the same script everywhere, and must not be left
out. A script that a backport has adapted counts as the same while most of its lines are. A number that the
main branch has not used yet is a warning, since its next migration will take it.

Fails:

    main:         45 pins templates, 53 repairs a database
    release-1.5:  45 repairs a database

Passes:

    main:         45 pins templates, 53 repairs a database
    release-1.5:  45 pins templates
"""

from collections.abc import Iterator

from rules.backport.scripts import Likeness, purpose
from rules.model.change import Change
from rules.model.location import Location
from rules.model.platform import Migrations, Script
from rules.rule import Level, Problem, change_rule
from rules.words import listing, quote

_HOOK = "or leave the numbers alone and do the work in a chart's pre-upgrade hook"


@change_rule("backport/skipped-migration")
def rule(change: Change) -> Iterator[Problem]:
    if change.lines.newer:
        yield from _reused(change)
        yield from _left_out(change)
        yield from _ahead(change)
    yield from _uncompared(change)


def _reused(change: Change) -> Iterator[Problem]:
    newer, before = change.lines.newer, change.base.migrations.scripts
    likeness = {name: Likeness(theirs, change.head.profile.migrations) for name, theirs in newer.items()}

    def differing(number: int, script: Script) -> list[str]:
        having = (name for name, theirs in newer.items() if number in theirs.scripts)
        return [name for name in having if not likeness[name].same_job(script.text, number)]

    for number, script in change.head.migrations.scripts.items():
        if (old := before.get(number)) == script or (old and differing(number, old)):
            continue
        if branches := differing(number, script):
            newest = branches[-1]
            twin = likeness[newest].number_of(script.text)
            there = "" if twin is None else f" This one is {twin} there."
            yield Problem(
                key=(number,),
                level=Level.ERROR,
                message=f"Migration {number} is another script on {listing(branches)}.{there} "
                f"A cluster that runs this one will skip "
                f"{_described(newer[newest].scripts[number])} when it upgrades.",
                help=f"Bring {quote(newest)}'s scripts along under their own numbers, {_HOOK}.",
                location=Location(script.path),
            )


def _left_out(change: Change) -> Iterator[Problem]:
    scripts = change.head.migrations.scripts
    for name, theirs in reversed(change.lines.newer.items()):
        known = _missing(change.base.migrations, theirs)
        if skipped := [number for number in _missing(change.head.migrations, theirs) if number not in known]:
            after = min(number for number in scripts if number > skipped[0])
            later = f", and {', '.join(map(str, skipped[1:]))}" if skipped[1:] else ""
            yield Problem(
                key=("gap", skipped[0]),
                level=Level.ERROR,
                message=f"Migration {after} stamps a cluster past scripts that this branch lacks. "
                f"When it upgrades to {quote(name)} it will skip "
                f"{_described(theirs.scripts[skipped[0]])}{later}.",
                help=f"Backport what is missing too, {_HOOK}. Do not renumber {after}.",
                location=Location(scripts[after].path),
            )
            return


def _ahead(change: Change) -> Iterator[Problem]:
    name, newest = list(change.lines.newer.items())[-1]
    scripts = change.head.migrations.scripts
    added = scripts.keys() - change.base.migrations.scripts.keys()
    if newest.scripts and (ahead := [number for number in added if number > max(newest.scripts)]):
        number = min(ahead)
        yield Problem(
            key=("ahead", number),
            level=Level.WARNING,
            message=f"{quote(name)} has no migration {number} yet. A cluster that runs this one will skip "
            "whichever script takes that number there.",
            help=f"Merge this script into {quote(name)} first, as {number}.",
            location=Location(scripts[number].path),
        )


def _uncompared(change: Change) -> Iterator[Problem]:
    profile = change.head.profile.backports
    on_a_line = profile.version(change.pull.base_branch) and not change.pull.is_backport
    edited = change.base.migrations.scripts != change.head.migrations.scripts
    if on_a_line and edited and profile.main_branch not in change.lines.newer:
        yield Problem(
            key=("uncompared",),
            level=Level.WARNING,
            message=f"The migration numbers were not compared with {quote(profile.main_branch)}, "
            "since this clone has no such branch.",
            help="Fetch that branch, or set `backports.mainBranch`.",
            location=None,
        )


def _missing(ours: Migrations, theirs: Migrations) -> list[int]:
    first, last = min(ours.scripts, default=0), max(ours.scripts, default=0)
    return [number for number in theirs.scripts if first < number < last and number not in ours.scripts]


def _described(script: Script) -> str:
    about = purpose(script.text)
    return f"{quote(script.path)} ({quote(about)})" if about else quote(script.path)

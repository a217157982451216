"""Says whether a change applies to one target."""

from typing import NamedTuple

from msgspec.structs import replace

from bot.backports.branches import Branch
from bot.backports.commands import commands
from bot.backports.pick import Picker
from bot.backports.prerequisites import Prerequisites, prerequisites
from bot.backports.series import Series
from bot.git.repository import Repository
from rules.model.backport import Backport, Outcome
from rules.model.platform import Unchecked


class Attempt(NamedTuple):
    backport: Backport
    # The target's tree after a clean pick.
    tree: str | None = None


def attempt(repository: Repository, target: Branch, change: Series, unsaved: str | None = None) -> Attempt:
    """Commit by commit, and the first that conflicts or is empty decides."""
    picker = Picker(repository, target.commit, change)
    picked = picker.pick(change.commits)
    stopped_at = picked.empty[0] if picked.empty else picked.conflicting
    if change.commits and not stopped_at:
        return Attempt(Backport(target=target.name, outcome=Outcome.CLEAN), picked.tree)
    if picker.has_the_change():
        return Attempt(Backport(target=target.name, outcome=Outcome.ALREADY_APPLIED))
    backport = Backport(target=target.name, outcome=Outcome.EMPTY, stopped_at=stopped_at)
    earlier = Prerequisites()
    if picked.conflicting and not picked.empty:
        backport = replace(backport, outcome=Outcome.CONFLICT, conflicts=picked.conflicts)
        if repository.shallow:
            missing = Unchecked("Earlier pull requests", repository.shallow_hint.strip())
            backport = replace(backport, unchecked=(missing,))
        else:
            earlier = prerequisites(picker, picked)
    first = earlier.commits if earlier.proof else ()
    by_hand = tuple(commands(target, first, change.commits, earlier.proof or picked, unsaved))
    return Attempt(replace(backport, prerequisites=earlier.commits, proven=bool(first), commands=by_hand))

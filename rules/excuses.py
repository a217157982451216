"""Problems that are new by the letter, but tell an author nothing about the change. They become notes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from rules.causes import Cause
from rules.model.change import Change
from rules.model.derived import kept
from rules.model.platform import Platform
from rules.model.release import ReleaseKey
from rules.report import Finding
from rules.rule import Level, Problem


def excused(new: Cause, old: Cause | None, whole: Cause, change: Change) -> Cause:
    """`new` is the part of `whole` that the base's `old` lacks."""
    renamed = old is not None and new.level is Level.WARNING and _only_renamed(new, old, whole, change)

    def weighed(problem: Problem) -> Problem:
        if _never_reached(problem, change):
            return _noted(problem)
        if problem.level is not Level.WARNING:
            return problem
        idle = renamed or _inherited(problem, old, change) or _under_a_hung_option(problem, change)
        return _noted(problem) if idle else problem

    return new.only([*map(weighed, new.problems)])


def uncovered(new: Cause, old: Cause | None, repaired: Iterable[Cause]) -> Cause:
    """An old warning spreads to a release by no fault of a change that only gets it to install at last."""
    errors = (each for cause in repaired for each in cause.problems if each.level is Level.ERROR)
    stopped = set(filter(None, map(_place, errors)))
    hidden = old and new.level is Level.WARNING and stopped.issuperset(map(_place, new.problems))
    return new.only([*map(_noted, new.problems)]) if hidden else new


def told_once(news: Sequence[Cause], before: Mapping[str, Cause]) -> Iterator[Cause]:
    """One more victim of an old error is no news if it was blocked anyway, or if another finding has it."""
    old_errors = {each.id: each for each in before.values() if each.level is Level.ERROR}
    told = {victim for each in old_errors.values() for victim in _victims(each)}
    for cause in sorted(news, key=lambda each: (-each.level, each.id in old_errors, -len(each.victims))):
        victims = _victims(cause)
        repeats = cause.id in old_errors and cause.level is Level.WARNING and victims and victims <= told
        told |= victims
        yield cause.only([*map(_noted, cause.problems)]) if repeats else cause


def fixed_once(findings: Iterable[Finding]) -> Iterator[Finding]:
    """A warning is no news if the edit that another finding asks for mends it too."""
    patches = set()
    for finding in findings:
        repeats = finding.level is Level.WARNING and finding.patch and finding.patch in patches
        patches.add(finding.patch)
        yield replace(finding, level=Level.NOTE) if repeats else finding


def _victims(cause: Cause) -> set[tuple[str, str | None, str]]:
    """Each with its rule and preset. Those under options count only where there are no others."""
    plain = [each for each in cause.problems if not (each.preset and each.preset.option)]
    return {
        (cause.rule, each.preset.label if each.preset else None, name)
        for each in plain or cause.problems
        for name in (each.victims.names if each.victims else ())
    }


def _only_renamed(new: Cause, old: Cause, whole: Cause, change: Change) -> bool:
    """Whether the new victims take the place of as many that are gone from the platform."""
    before, after = _names(change.base), _names(change.head)
    gone = (set(old.victims) - set(whole.victims)) & (before - after)
    return 0 < len(new.victims) <= len(gone) and after - before >= set(new.victims)


def _inherited(problem: Problem, old: Cause | None, change: Change) -> bool:
    """Whether a preset that is new, or that no longer hangs, merely has what the others have had."""
    if old is None or problem.preset is None:
        return False
    twin = change.base.counterpart(problem.preset)
    if twin and not twin.stuck - problem.preset.stuck:
        return False
    victims = problem.victims
    more = victims and victims.one_more > Level.NOTE and not set(victims.names) <= set(old.victims)
    plain = (each for each in old.problems if each.preset and not each.preset.option)
    return not more and any(each.level >= problem.level for each in plain)


def _never_reached(problem: Problem, change: Change) -> bool:
    """Whether it is in packages that never start, of a preset that mostly hangs at the base too."""
    twin = change.base.counterpart(preset) if (preset := problem.preset) else None
    if not (preset and twin and len(twin.stuck) > len(twin.packages) / 2 and problem.releases):
        return False
    return all(
        key in preset.releases and preset.releases[key].package in preset.stuck for key in problem.releases
    )


def _under_a_hung_option(problem: Problem, change: Change) -> bool:
    """Whether its option takes away what the rest needs at the base too, so that nobody can be using it."""
    twin = change.base.counterpart(problem.preset) if problem.preset else None
    return bool(twin and twin.unchanged and twin.lost_releases and twin.stuck - twin.unchanged.stuck)


def _place(problem: Problem) -> tuple[str, ReleaseKey, str] | None:
    preset, releases, location = problem.preset, problem.releases, problem.location
    return (preset.label, releases[0], location.path) if preset and releases and location else None


@kept
def _names(platform: Platform) -> set[str]:
    presets = platform.plain_presets
    return {name for preset in presets for name in (*preset.packages, *map(str, preset.releases))}


def _noted(problem: Problem) -> Problem:
    return replace(problem, level=Level.NOTE)

"""Decides which findings a change is to blame for."""

from collections.abc import Iterable, Iterator, Sequence, Set

from msgspec.structs import replace

from rules.causes import Cause, causes
from rules.excuses import excused, fixed_once, told_once, uncovered
from rules.focus import concerns
from rules.model.change import Change
from rules.model.platform import Platform
from rules.model.release import ReleaseKey
from rules.report import Finding, Status
from rules.rule import Level, Problem, Rule, Side


def judge(rules: Sequence[Rule], change: Change, touched: Set[ReleaseKey]) -> tuple[Finding, ...]:
    """New and fixed findings, and the existing ones in the touched releases and files."""
    rules = [rule for rule in rules if concerns(rule, change)]
    before, base_crashes = causes(rules, Side(change.base, change))
    after, head_crashes = causes(rules, Side(change.head, change))
    findings = list({crash.id: crash for crash in base_crashes + head_crashes}.values())
    crashed = {crash.rule for crash in findings}
    repaired = [cause for cause in before.values() if cause.id not in after]
    news = []
    for cause in after.values():
        if new := _beyond(cause, before.get(cause.id), "The base has this fault, and it spreads."):
            # What the base hid by not rendering is not the change's doing, and must not block the repair.
            blamed = [each if _visible(each, change.base) else each.lowered() for each in new]
            old = before.get(cause.id)
            news.append(uncovered(excused(cause.only(blamed), old, cause, change), old, repaired))
        elif cause.releases & touched or _in_files(cause, change.paths):
            findings.append(cause.finding(Status.EXISTING))
    findings += fixed_once([cause.finding(Status.NEW) for cause in told_once(news, before)])
    for cause in before.values():
        part = _beyond(cause, after.get(cause.id), "Only a part of this fault is repaired.")
        if (gone := [each for each in part if _visible(each, change.head)]) and cause.rule not in crashed:
            findings.append(cause.only(gone).finding(Status.FIXED))
    return _in_order(findings)


def audit(rules: Sequence[Rule], platform: Platform) -> tuple[Finding, ...]:
    """Every finding at one commit. With no base to excuse them, all are new."""
    found, crashes = causes(rules, Side(platform))
    return _in_order([*crashes, *(cause.finding(Status.NEW) for cause in found.values())])


def _beyond(cause: Cause, other: Cause | None, if_partly: str) -> list[Problem]:
    """The part of a cause that the other side lacks: a higher level, another preset, or more victims."""
    if worse := list(_worse(cause, other)):
        return worse
    shared = set(other.victims if other else ())
    more = []
    for problem in cause.problems:
        if (victims := problem.victims) and (names := tuple(n for n in victims.names if n not in shared)):
            message = problem.message if victims.one_more is Level.ERROR else f"{if_partly} {problem.message}"
            level = min(problem.level, victims.one_more)
            more.append(replace(problem, victims=victims._replace(names=names), message=message, level=level))
    return more


def _worse(cause: Cause, other: Cause | None) -> Iterator[Problem]:
    """The problems that the other side lacks in that preset, or has at a lower level."""
    levels: dict[str | None, int] = {}
    for problem in other.problems if other else ():
        # A fault of a preset is there under its options too, and one option is as good as another.
        name = problem.preset.name if problem.preset else None
        levels[name] = max(levels.get(name, 0), problem.level)
    for problem in cause.problems:
        if problem.preset and not problem.preset.option:
            known = levels.get(problem.preset.name, 0)
        else:
            known = max(levels.values(), default=0)
        if problem.level > known:
            yield problem


def _visible(problem: Problem, other: Platform) -> bool:
    """Whether the other side rendered enough to show this problem, if it had it."""
    preset = other.counterpart(problem.preset) if problem.preset else None
    if preset is None or problem.preset is None:
        return True
    for key in (preset.root.key, *problem.releases):
        release = problem.preset.releases.get(key)
        # A release that is missing may be the child of one that failed.
        while release and release.key not in preset.releases and release.parent:
            release = problem.preset.releases.get(release.parent)
        twin = preset.releases.get(release.key) if release else None
        if twin and (twin.failure or preset.unseen(twin.key) != problem.preset.unseen(twin.key)):
            return False
        if twin and twin.package in preset.stuck - problem.preset.stuck:
            return False
    return True


def _in_files(cause: Cause, paths: Set[str]) -> bool:
    return any(problem.location and problem.location.path in paths for problem in cause.problems)


def _in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    statuses = list(Status)
    return tuple(sorted(findings, key=lambda f: (statuses.index(f.status), -f.level, f.rule, f.message)))

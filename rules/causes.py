"""Runs rules on one side, and joins the problems that have one cause."""

import hashlib
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from rules.model.release import ReleaseKey
from rules.report import Finding, Status
from rules.rule import Level, Problem, Remedy, Rule, Side
from rules.words import listing, quote


class Cause(Struct):
    rule: str
    id: str
    problems: list[Problem] = []

    @property
    def level(self) -> Level:
        return max(problem.level for problem in self.problems)

    @property
    def victims(self) -> list[str]:
        return list({name: None for each in self.problems if each.victims for name in each.victims.names})

    @property
    def releases(self) -> set[ReleaseKey]:
        return {key for problem in self.problems for key in problem.releases}

    def only(self, problems: list[Problem]) -> "Cause":
        return Cause(self.rule, self.id, problems)

    def finding(self, status: Status) -> Finding:
        # An option is worth naming only where no preset has the fault as it is.
        plain = [each for each in self.problems if not (each.preset and each.preset.option)]
        shown = self.only(plain) if plain and self.only(plain).level == self.level else self
        worst = max(shown.problems, key=lambda problem: problem.level)
        presets = [problem.preset for problem in shown.problems if problem.preset]
        sentences = [worst.message]
        if worst.victims and shown.victims:
            sentences.append(f"{worst.victims.lead} {listing(shown.victims)}.")
        if options := list({preset.option: None for preset in presets if preset.option}):
            sentences.append(f"This shows with {listing(options, most=4)}.")
        try:
            remedy = worst.help() if callable(worst.help) else Remedy(worst.help, worst.edit, worst.patch)
        except Exception as error:
            return _crash(self.rule, error)
        return Finding(
            id=self.id,
            rule=self.rule,
            level=worst.level,
            status=status,
            message=" ".join(sentences),
            help=remedy.advice,
            edit=remedy.edit,
            patch=remedy.patch,
            presets=tuple(sorted({preset.name for preset in presets})),
            location=worst.location,
            options=tuple(options),
        )


def causes(rules: Iterable[Rule], side: Side) -> tuple[dict[str, Cause], list[Finding]]:
    """The causes by id, and a finding for each rule that crashed."""
    found: dict[str, Cause] = {}
    crashes = []
    for rule in rules:
        try:
            problems = list(rule.check(side))
        except Exception as error:  # whatever broke the rule, the check must not pass by accident
            crashes.append(_crash(rule.id, error))
            continue
        for problem in problems:
            finding_id = _finding_id(rule.id, problem.key)
            found.setdefault(finding_id, Cause(rule.id, finding_id)).problems.append(_capped(problem))
    return found, crashes


def _finding_id(rule: str, key: tuple[object, ...]) -> str:
    return hashlib.sha256(repr([rule, *map(str, key)]).encode()).hexdigest()[:12]


def _capped(problem: Problem) -> Problem:
    if problem.preset and problem.preset.option:
        return replace(problem, level=min(problem.level, Level.WARNING))
    return problem


def _crash(rule: str, error: Exception) -> Finding:
    problem = Problem(
        key=("crashed",),
        level=Level.ERROR,
        message=f"This rule crashed, so it checked nothing: {quote(f'{type(error).__name__}: {error}')}.",
        help="This is a fault in cozybot. Please report it with the two commit ids.",
        location=None,
    )
    return Cause(rule, _finding_id(rule, problem.key), [problem]).finding(Status.NEW)

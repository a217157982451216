"""Joins the hazards that one chart causes in several of its releases, since one edit mends them all."""

from rules.model.release import Release, ReleaseKey, Role
from rules.rule import Level
from rules.upgrade.hazard import Hazard, Need
from rules.upgrade.step import Step
from rules.words import listing

# The release that gives a finding its id is the one most surely in a cluster.
_PRECEDENCE = (Role.ROOT, Role.INSTALLED, Role.NESTED, Role.APPLICATION, Role.SPARE)


def by_chart(hazards: list[tuple[Step, Hazard]]) -> list[tuple[Step, Hazard]]:
    """Each hazard's key must start with that of its release."""
    first: dict[object, Hazard] = {}
    groups: dict[tuple[Step, object], list[Hazard]] = {}
    for step, hazard in sorted(hazards, key=_precedence):
        release = hazard.releases[0]
        cause = release.chart.path if release.chart else release.key, release.remote, hazard.key[1:]
        first.setdefault(cause, hazard)
        groups.setdefault((step, cause), []).append(hazard)
    return [(step, _joined(first[cause], group)) for (step, cause), group in groups.items()]


def _precedence(found: tuple[Step, Hazard]) -> tuple[bool, int, ReleaseKey]:
    step, hazard = found
    return bool(step.new.option), _PRECEDENCE.index(hazard.releases[0].role), hazard.releases[0].key


def _joined(first: Hazard, group: list[Hazard]) -> Hazard:
    """Every need stays, as a script must see to each release, but the same one is named once."""
    subjects = {_general(first.releases[0], need): need.subject for need in first.needs}
    needs = []
    for hazard in group:
        release = hazard.releases[0]
        most = Level.WARNING if release.role is Role.SPARE else Level.ERROR
        for need in hazard.needs:
            subject = subjects.setdefault(_general(release, need), need.subject)
            needs.append(need._replace(subject=subject, level=min(need.level, most)))
    releases = tuple(release for hazard in group for release in hazard.releases)
    message = group[0].message
    if others := [each for each in releases[1:] if each.role is not Role.SPARE]:
        message += f" The same chart does this in {listing(others, most=4)}."
    return group[0]._replace(key=first.key, message=message, needs=needs, releases=releases)


def _general(release: Release, need: Need) -> str:
    return need.subject.replace(release.target.name, "")

"""Phrases that several formats share."""

from collections import Counter
from typing import Literal

from bot.reports.escape import clipped
from rules.report import Finding, Report, Status, TolerationChange, Waiver
from rules.rule import Level
from rules.words import count, listing, quote

ICONS = {"error": "❌", "warning": "⚠️", "good": "✅"}
ONLY_LAYOUT = "It differs only in layout, or in what is not shown."


def headline(report: Report) -> str:
    """The verdict in one line, with no text from the repository."""
    levels = Counter(finding.level for finding in open_findings(report))
    verdict = "Blocked" if report.conclusion == "failure" else "Advisory" if levels[Level.ERROR] else "Passed"
    fixed = len(report.having(Status.FIXED))
    accepted = len(report.having(Status.NEW)) - levels.total()
    parts = [by_level(levels), accepted and f"{accepted} waived", fixed and f"fixes {count(fixed, 'fault')}"]
    return f"{verdict}: {'; '.join(str(part) for part in parts if part) or 'nothing found'}"


def by_level(levels: Counter[Level]) -> str:
    return ", ".join(count(levels[level], str(level)) for level in reversed(Level) if levels[level])


def scope(report: Report) -> str:
    """How far the change reaches."""
    changes = report.changes
    objects = count(len({(each.release, str(each.manifest)) for each in changes.objects}), "object")
    releases = count(len({(each.namespace, each.name) for each in changes.releases}), "release")
    edges = f"{len(changes.edges)} {'dependency' if len(changes.edges) == 1 else 'dependencies'}"
    parts = [f"{objects} in {releases}"] * bool(changes.releases) + [edges] * bool(changes.edges)
    if parts:
        seen = f"Merging changes {', and '.join(parts)}."
    elif report.base == report.head and not changes.identical_presets:
        seen = "These are all the findings at this commit."
    else:
        seen = f"Merging changes nothing that {'could be rendered' if report.unchecked else 'is rendered'}."
    return (
        f"{seen} {count(len(report.unchecked), 'part')} could not be checked." if report.unchecked else seen
    )


def next_step(report: Report) -> str:
    worst = max((each.level for each in open_findings(report)), default=Level.NOTE)
    if worst is Level.NOTE:
        return "Resolve the conflict, so that the merge can be checked." if report.conflicts else "Nothing."
    first, *rest = (each for each in open_findings(report) if each.level is worst)
    what = f"the {len(rest) + 1} {worst}s" if rest else f"the {worst}"
    where = (
        f"{', starting' * bool(rest)} at {quote(clipped(place(first), 300))}" if first.location else " below"
    )
    if worst is Level.WARNING:
        return f"Read {what}{where}. Warnings do not block the merge."
    return f"Fix {what}{where}." + " In advisory mode, errors do not block the merge." * report.advisory


def mood(report: Report) -> Literal["error", "warning", "good"]:
    if report.conclusion == "failure":
        return "error"
    return "warning" if any(each.level > Level.NOTE for each in open_findings(report)) else "good"


def open_findings(report: Report) -> list[Finding]:
    return [finding for finding in report.having(Status.NEW) if not finding.waiver]


def conflict_notice(report: Report) -> str:
    return (
        f"This branch conflicts with its base in {listing(report.conflicts, most=10)}, so it was compared "
        "with the commit that it started from. What the merge would do is not known until that is resolved."
    )


def label(finding: Finding) -> str:
    state = "waived" if finding.waiver else "" if finding.status is Status.NEW else finding.status
    return f"{state} {finding.level}".strip()


def plain_text(finding: Finding) -> str:
    """For an annotation, which GitHub shows without markup."""
    return "\n\n".join(filter(None, [finding.message, finding.help, finding.edit]))


def waived(waiver: Waiver) -> str:
    return f"Waived by {quote(waiver.by)}: {quote(waiver.reason)}"


def place(finding: Finding) -> str:
    location = finding.location
    return "" if location is None else f"{location.path}:{location.line}" if location.line else location.path


def tolerated(tolerations: tuple[str, ...] | None) -> str:
    """One side of a change of tolerations."""
    if tolerations is None:
        return "no such workload"
    return listing(tolerations).replace("`everything`", "tolerates everything") if tolerations else "none"


def toleration_line(change: TolerationChange) -> str:
    return f"{change.workload} in {change.release}: {tolerated(change.before)} → {tolerated(change.after)}"

"""Phrases that several formats share."""

from collections import Counter

from rules.report import Finding, Report, Status, TolerationChange, Waiver
from rules.rule import Level
from rules.words import count, listing, quote


def headline(report: Report) -> str:
    """The verdict in one line, with no text from the repository."""
    levels = Counter(finding.level for finding in report.having(Status.NEW))
    tally = ", ".join(count(levels[level], str(level)) for level in reversed(Level) if levels[level])
    verdict = "Blocked" if report.conclusion == "failure" else "Passed"
    fixed = len(report.having(Status.FIXED))
    parts = [tally] * bool(tally) + [f"repairs {count(fixed, 'fault')}"] * bool(fixed)
    return f"{verdict}: {'; '.join(parts) or 'nothing found'}"


def conflict_notice(report: Report) -> str:
    return (
        f"This branch conflicts with its base in {listing(report.conflicts, most=10)}, so it was compared "
        "with the commit that it started from. What the merge would do is not known until that is resolved."
    )


def label(finding: Finding) -> str:
    state = "waived" if finding.waiver else "" if finding.status is Status.NEW else finding.status
    return f"{state} {finding.level}".strip()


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

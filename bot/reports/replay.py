"""What `cozybot replay` prints."""

from collections import Counter
from collections.abc import Iterator, Sequence
from json import dumps

from bot.replay import Replayed
from bot.reports.escape import printable
from bot.reports.json import finding_json
from rules.report import Finding, Status
from rules.rule import Level
from rules.words import count


def replay_text(replayed: Sequence[Replayed]) -> str:
    lines = []
    for each in replayed:
        problems = [each.error] if each.error else [f"{one.rule}: {one.message}" for one in _blocking(each)]
        if problems:
            lines += [f"{each.merge.commit[:9]} {each.merge.subject}", *(f"  {one}" for one in problems), ""]
    tally = _by_rule(replayed)
    if tally:
        width = max(map(len, tally))
        lines.append(f"{'Merges with':{width}}  an error  a warning  a repair")
        for rule, row in tally.items():
            lines.append(f"{rule:{width}}  {row['error']:8}  {row['warning']:9}  {row['fixed']:8}")
        lines.append("")
    blocked, failed = (
        sum(bool(_blocking(each)) for each in replayed),
        sum(not each.report for each in replayed),
    )
    lines.append(f"{blocked} of {count(len(replayed), 'merge')} would have been blocked.")
    lines += [f"{failed} could not be checked."] if failed else []
    return printable("\n".join(lines)) + "\n"


def replay_json(replayed: Sequence[Replayed]) -> str:
    merges = [
        {
            **each.merge._asdict(),
            "blocked": bool(_blocking(each)),
            "error": each.error,
            "findings": [finding_json(one) for one in _findings(each)],
            "unchecked": [one._asdict() for one in each.report.unchecked] if each.report else [],
        }
        for each in replayed
    ]
    return dumps({"version": 1, "rules": _by_rule(replayed), "merges": merges}, indent=2) + "\n"


def _findings(replayed: Replayed) -> Sequence[Finding]:
    return replayed.report.findings if replayed.report else ()


def _blocking(replayed: Replayed) -> list[Finding]:
    """Also in advisory mode, since the question is what leaving it would do."""
    return [finding for finding in _findings(replayed) if finding.blocks]


def _by_rule(replayed: Sequence[Replayed]) -> dict[str, dict[str, int]]:
    tally = Counter(pair for each in replayed for pair in set(_columns(each)))
    columns = ("error", "warning", "fixed")
    return {rule: {column: tally[rule, column] for column in columns} for rule, _ in sorted(tally)}


def _columns(replayed: Replayed) -> Iterator[tuple[str, str]]:
    for finding in _findings(replayed):
        if finding.level > Level.NOTE:
            yield finding.rule, "fixed" if finding.status is Status.FIXED else str(finding.level)

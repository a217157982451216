"""What `cozybot replay` prints."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from json import dumps

from bot.replay import Merge, Replayed, repairs
from bot.reports.escape import printable
from bot.reports.json import finding_json
from rules.model.platform import Unchecked
from rules.report import Status
from rules.rule import Level
from rules.words import count

MOST_UNCHECKED = 20
_COLUMNS = {"error": "an error", "fixed_later": "fixed later", "warning": "a warning", "fixed": "a repair"}
_TOTALS = {
    "warned": "got a warning",
    "partly_checked": "had a part that was not checked",
    "failed": "could not be checked",
}


def replay_text(replayed: Sequence[Replayed]) -> str:
    totals = _totals(replayed)
    summary = [
        *(f"{totals[key]} {words}." for key, words in _TOTALS.items() if totals[key]),
        f"{totals['blocked']} of {count(len(replayed), 'merge')} would have been blocked.",
    ]
    parts = *_stopped(replayed), _unchecked_lines(replayed), _table(replayed), summary
    return printable("\n\n".join("\n".join(lines) for lines in parts if lines)) + "\n"


def replay_json(replayed: Sequence[Replayed]) -> str:
    fixers = {key: merge.commit for key, merge in repairs(replayed).items()}
    document = {
        "version": 1,
        "summary": _totals(replayed),
        "rules": _by_rule(replayed),
        "unchecked": [{**part._asdict(), "merges": number} for part, number in _unchecked(replayed)],
        "merges": [
            {
                **each.merge._asdict(),
                "blocked": bool(each.blocking),
                "error": each.error,
                "findings": [
                    {**finding_json(one), "fixed_by": fixers.get((each.merge, one.id))}
                    for one in each.findings
                ],
                "unchecked": [one._asdict() for one in each.unchecked],
            }
            for each in replayed
        ],
    }
    return dumps(document, indent=2) + "\n"


def _stopped(replayed: Sequence[Replayed]) -> Iterator[list[str]]:
    """A paragraph for each merge that would not have passed."""
    fixers = repairs(replayed)
    for each in replayed:
        lines = [f"  {each.error}"] if each.error else []
        for finding in each.blocking:
            fixer = fixers.get((each.merge, finding.id))
            fate = f"Fixed by {_title(fixer)}" if fixer else "No later merge in this range fixes it."
            lines += [f"  {finding.rule}: {finding.message}", f"    {fate}"]
        if lines:
            yield [_title(each.merge), *lines]


def _title(merge: Merge) -> str:
    return f"{merge.commit[:9]} {merge.subject}"


def _unchecked_lines(replayed: Sequence[Replayed]) -> list[str]:
    parts = _unchecked(replayed)
    lines = [
        f"  In {count(number, 'merge')}, {what}: {why}" for (what, why), number in parts[:MOST_UNCHECKED]
    ]
    if len(parts) > MOST_UNCHECKED:
        lines.append(f"  And {len(parts) - MOST_UNCHECKED} more, which --format json lists.")
    return ["Not checked", *lines] if lines else []


def _table(replayed: Sequence[Replayed]) -> list[str]:
    tally = _by_rule(replayed)
    if not tally:
        return []
    rows: dict[str, Mapping[str, object]] = {"Merges with": _COLUMNS, **tally}
    width = max(map(len, rows))
    return [
        "  ".join([name.ljust(width), *(str(row[key]).rjust(len(title)) for key, title in _COLUMNS.items())])
        for name, row in rows.items()
    ]


def _totals(replayed: Sequence[Replayed]) -> dict[str, int]:
    return {
        "merges": len(replayed),
        "blocked": sum(bool(each.blocking) for each in replayed),
        "warned": sum(
            any(one.level is Level.WARNING for one in each.having(Status.NEW)) for each in replayed
        ),
        "partly_checked": sum(bool(each.unchecked) for each in replayed),
        "failed": sum(each.error is not None for each in replayed),
    }


def _unchecked(replayed: Sequence[Replayed]) -> list[tuple[Unchecked, int]]:
    return Counter(part for each in replayed for part in each.unchecked).most_common()


def _by_rule(replayed: Sequence[Replayed]) -> dict[str, dict[str, int]]:
    """Counts merges, not findings."""
    fixers = repairs(replayed)
    tally: Counter[tuple[str, str]] = Counter()
    for each in replayed:
        tally.update(
            {
                (one.rule, "fixed" if one.status is Status.FIXED else str(one.level))
                for one in each.findings
                if one.level > Level.NOTE
            }
            | {(one.rule, "fixed_later") for one in each.blocking if (each.merge, one.id) in fixers}
        )
    return {rule: {column: tally[rule, column] for column in _COLUMNS} for rule, _ in sorted(tally)}

"""The review, as GitHub shows it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from bot.reports import wording
from bot.reports.backports import backports_markdown
from bot.reports.diffs import by_interest, object_diff
from bot.reports.escape import block, cell, clipped, code, html_code, prose
from bot.reports.findings import finding_text, heading, names
from bot.reports.fitting import Part, fitted, size
from bot.reports.mermaid import picture
from rules.report import Changes, Finding, ObjectChange, Report, Status
from rules.words import count

# GitHub refuses a comment or a summary of over 65,535 bytes. The rest is for what the server adds.
MOST_BYTES = 59_000
# Holds the names of all parts.
_NOTICE_BYTES = 600
# One large object must not push out dozens of small ones.
MOST_DIFF_LINES = 200
LONGEST_DIFF_LINE = 400


def markdown(report: Report, *, commands: bool = True) -> str:
    """`commands` says whether anything answers `/cozy`."""
    top = [_opening(report, commands)]
    if report.conflicts:
        top.append(f"> {prose(clipped(wording.conflict_notice(report), 2000))}")
    footer = _footer(report)
    room = MOST_BYTES - _NOTICE_BYTES - sum(map(size, [*top, footer]))
    texts, dropped = fitted(list(_parts(report)), room)
    if dropped:
        texts.append(
            f"> **Left out to fit:** {', '.join(dropped)}. `cozybot check --format html` has the rest."
        )
    return "\n\n".join([*top, *texts, footer]) + "\n"


def _opening(report: Report, commands: bool) -> str:
    verdict = f"{wording.ICONS[wording.mood(report)]} {wording.headline(report)}"
    advice = wording.next_step(report)
    if commands and report.conclusion == "failure":
        advice += " To accept an error as it is, a maintainer comments `/cozy waive <id> <reason>`."
    # Two spaces break the line in a check's summary too, where a newline alone does not.
    return f"## {verdict}\n{prose(wording.scope(report))}  \n**What to do:** {prose(advice)}"


def _parts(report: Report) -> Iterator[Part]:
    changes = report.changes
    new, fixed, existing = (report.having(status) for status in Status)
    backports = list(backports_markdown(report.backports, partial(finding_text, depth=5)))
    yield Part("Findings", map(finding_text, new), len(new), rank=0)
    yield Part("What this fixes", map(finding_text, fixed), len(fixed), rank=3)
    yield _whole("Dependencies", _dependencies(changes), rank=4)
    yield _whole("Tolerations", _tolerations(changes), rank=5)
    yield Part("Backports", backports, len(backports), rank=2)
    objects = by_interest(changes.objects)
    yield Part("Rendered diff", map(_object, objects), len(objects), 9, count(len(objects), "object"))
    yield _whole("Releases", _releases(changes), 7, len(changes.releases))
    unchecked = [f"- {code(clipped(what, 300))}: {code(clipped(why, 300))}" for what, why in report.unchecked]
    yield _whole("Not checked", unchecked, 1, len(unchecked))
    ignored = [f"- {heading(each)}: {code(clipped(why, 300))}" for each, why in report.ignored]
    yield _whole("Ignored by the configuration", ignored, 6, len(ignored))
    yield _whole("Already on the base", _existing(existing), 8, len(existing))


def _whole(title: str, lines: Sequence[str], rank: int, folded: int | None = None) -> Part:
    pieces = ["\n".join(lines)] if lines else []
    return Part(title, pieces, len(pieces), rank, None if folded is None else str(folded))


def _dependencies(changes: Changes) -> list[str]:
    rows = [
        (each.change, code(each.source), code(each.target), names(each.presets)) for each in changes.edges
    ]
    table = _table(("Edge", "From", "Waits for", "Presets"), rows)
    return [block(picture(changes), "mermaid"), "", *table] if table else []


def _tolerations(changes: Changes) -> list[str]:
    rows = [
        (
            f"{code(each.workload)} in {code(each.release)}",
            prose(wording.tolerated(each.before)),
            prose(wording.tolerated(each.after)),
            names(each.presets),
        )
        for each in changes.tolerations
    ]
    return _table(("Workload", "Before", "After", "Presets"), rows)


def _releases(changes: Changes) -> list[str]:
    rows = [
        (code(f"{each.namespace}/{each.name}"), each.change, names(each.objects), names(each.presets))
        for each in changes.releases
    ]
    return _table(("Release", "Change", "Objects", "Presets"), rows)


def _existing(findings: Iterable[Finding]) -> list[str]:
    return [f"- {heading(each)}: {prose(clipped(each.message, 300))}" for each in findings]


def _object(change: ObjectChange) -> str:
    diff = object_diff(change)
    added, removed = diff.tally
    tally = f"+{added} \N{MINUS SIGN}{removed}" if diff.kind == "changed" else diff.kind
    title = f"{html_code(clipped(str(change.manifest), 200))} in {html_code(clipped(change.release, 200))}"
    lines = [clipped(line, LONGEST_DIFF_LINE) for line in diff.unified()]
    if len(lines) > MOST_DIFF_LINES:
        body = f"Its {len(lines):,} lines are left out. `cozybot check --format html` has them."
    else:
        body = block("\n".join(lines), "diff") if lines else wording.ONLY_LAYOUT
    presets = f"<sub>In {names(change.presets)}</sub>"
    return f"<details><summary>{title} · {tally}</summary>\n\n{body}\n\n{presets}\n\n</details>"


def _footer(report: Report) -> str:
    identical = report.changes.identical_presets
    against = "" if report.base == report.head else f" against {code(report.base[:9])}"
    same = f" The output is identical in {names(identical)}." if identical else ""
    return f"<sub>Checked {code(report.head[:9])}{against}.{same}</sub>"


def _table(titles: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    lines = [titles, ["---"] * len(titles), *rows] if rows else []
    return [f"| {' | '.join(map(cell, cells))} |" for cells in lines]

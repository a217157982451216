"""The review, as GitHub shows it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.reports.backports import backports_markdown
from bot.reports.escape import block, cell, code, prose
from bot.reports.mermaid import picture
from bot.reports.wording import conflict_notice, headline, place, tolerated
from rules.report import Finding, Report, Status
from rules.rule import Level
from rules.words import count, listing

# GitHub refuses a comment or a summary of over 65,535 bytes.
MOST_BYTES = 59_000
_ICONS = {Level.ERROR: "❌", Level.WARNING: "⚠️", Level.NOTE: "💡"}


class Section(NamedTuple):
    title: str
    items: Sequence[str]
    # Stands above the items, as a table's header does.
    lead: str = ""
    folded: bool = False

    def text(self, shown: int) -> str:
        hidden = len(self.items) - shown
        body = "\n".join([self.lead, *self.items[:shown]]).strip() if shown else ""
        if hidden:
            body += f"\n\n{hidden} more did not fit. `cozybot check` prints all."
        if self.folded:
            return f"<details><summary>{self.title} ({len(self.items)})</summary>\n\n{body}\n\n</details>"
        return f"### {self.title}\n\n{body}"


def markdown(report: Report) -> str:
    icon = "❌" if report.conclusion == "failure" else "✅"
    parts = [f"## {icon} {headline(report)}"]
    if report.conflicts:
        parts.append(f"> {prose(conflict_notice(report))[:4000]}")
    footer = _footer(report)
    sections = [section for section in _sections(report) if section.items]
    # Each section keeps room for its title, and the earlier ones come first for the rest.
    room = MOST_BYTES - _size(footer, *parts, *(section.text(0) for section in sections))
    for section in sections:
        shown, room = 0, room - _size(section.lead)
        while shown < len(section.items) and _size(section.items[shown]) <= room:
            room -= _size(section.items[shown])
            shown += 1
        room += 0 if shown else _size(section.lead)
        parts.append(section.text(shown))
    return "\n\n".join([*parts, footer]) + "\n"


def _sections(report: Report) -> list[Section]:
    changes = report.changes
    edges = [
        _row(edge.change, code(edge.source), code(edge.target), _names(edge.presets))
        for edge in changes.edges
    ]
    tolerations = [
        _row(
            f"{code(each.workload)} in {code(each.release)}",
            prose(tolerated(each.before)),
            prose(tolerated(each.after)),
            _names(each.presets),
        )
        for each in changes.tolerations
    ]
    releases = [
        _row(code(f"{each.namespace}/{each.name}"), each.change, _names(each.objects), _names(each.presets))
        for each in changes.releases
    ]
    graph = f"{block(picture(changes), 'mermaid')}\n\n{_header('Edge', 'From', 'Waits for', 'Presets')}"
    return [
        Section("Findings", [_finding(each) for each in report.having(Status.NEW)]),
        Section("What this repairs", [_repair(each) for each in report.having(Status.FIXED)]),
        Section("Backports", list(backports_markdown(report.backports, _finding, _repair))),
        Section("Dependencies", edges, graph),
        Section("Tolerations", tolerations, _header("Workload", "Before", "After", "Presets")),
        Section(
            "Not checked", [f"- {code(what)}: {code(why)}" for what, why in report.unchecked], folded=True
        ),
        Section("Releases", releases, _header("Release", "Change", "Objects", "Presets"), folded=True),
        Section(
            "Already on the base", [_finding(each) for each in report.having(Status.EXISTING)], folded=True
        ),
    ]


def _finding(finding: Finding) -> str:
    parts = [f"{_ICONS[finding.level]} **{finding.level}** {_context(finding)}", prose(finding.message)]
    parts.append(f"**To fix:** {prose(finding.help)}" if finding.level > Level.NOTE else prose(finding.help))
    return "\n\n".join(filter(None, [*parts, finding.edit and block(finding.edit)])) + "\n"


def _repair(finding: Finding) -> str:
    return f"✅ **fixed {finding.level}** {_context(finding)}\n\nOn the base: {prose(finding.message)}\n"


def _context(finding: Finding) -> str:
    where = [code(place(finding))] if finding.location else []
    presets = [f"in {_names(finding.presets)}"] if finding.presets else []
    return " · ".join([code(finding.rule), *where, *presets])


def _footer(report: Report) -> str:
    if report.base == report.head and not report.changes.identical_presets:
        return f"<sub>Checked {code(report.head[:9])}.</sub>"
    identical = report.changes.identical_presets
    same = (
        f" The output of {count(len(identical), 'preset')} is identical: {_names(identical)}."
        if identical
        else ""
    )
    return f"<sub>Checked {code(report.head[:9])} against {code(report.base[:9])}.{same}</sub>"


def _names(names: Iterable[str]) -> str:
    return prose(listing(names, most=6))


def _header(*titles: str) -> str:
    return f"{_row(*titles)}\n{'|---' * len(titles)}|"


def _row(*cells: str) -> str:
    return f"| {' | '.join(map(cell, cells))} |"


def _size(*texts: str) -> int:
    return sum(len(text.encode()) + 2 for text in texts)

"""The report for a terminal."""

from collections.abc import Iterable, Iterator
from textwrap import indent

from click import style

from bot.reports.backports import backports_text
from bot.reports.escape import printable, wrapped
from bot.reports.wording import conflict_notice, headline, label, place, toleration_line, waived
from rules.report import Finding, Report, Status
from rules.rule import Level

_COLOURS = {Level.ERROR: "red", Level.WARNING: "yellow", Level.NOTE: "blue"}
_SIGNS = {"added": "+", "removed": "-", "changed": "~"}


def text(report: Report) -> str:
    """With colours, which `click.echo` drops unless it writes to a terminal."""
    changes = report.changes
    edges = (_row(f"{_SIGNS[e.change]} {e.source} → {e.target}", e.presets) for e in changes.edges)
    releases = (_row(f"{_SIGNS[r.change]} {r.namespace}/{r.name}", r.presets) for r in changes.releases)
    parts = [
        *([wrapped(conflict_notice(report))] if report.conflicts else []),
        *map(_finding, report.findings),
        *backports_text(report.backports, _finding),
        *_section("Releases", releases),
        *_section("Dependencies", edges),
        *_section("Tolerations", (_row(toleration_line(each), each.presets) for each in changes.tolerations)),
        *_section("Identical output", changes.identical_presets),
        *_section("Ignored", (f"{each.rule} {place(each)}: {why}" for each, why in report.ignored)),
        *_section("Not checked", (f"{what}: {why}" for what, why in report.unchecked)),
        style(headline(report), bold=True, fg="red" if report.conclusion == "failure" else "green"),
    ]
    return "\n\n".join(parts) + "\n"


def _finding(finding: Finding) -> str:
    colour = "green" if finding.status is Status.FIXED else _COLOURS[finding.level]
    level = style(label(finding), fg=colour, bold=finding.status is Status.NEW)
    lines = [f"{level} {finding.rule} {_flat(place(finding))}".rstrip(), wrapped(finding.message, "  ")]
    if finding.presets:
        lines.append(wrapped(f"Presets: {', '.join(finding.presets)}", "  "))
    if finding.waiver:
        lines.append(wrapped(waived(finding.waiver), "  "))
    elif finding.status is not Status.FIXED:
        lines += [wrapped(finding.help, "  "), indent(printable(finding.edit), "      ")]
    return "\n".join(filter(None, lines))


def _section(title: str, rows: Iterable[str]) -> Iterator[str]:
    if lines := [f"  {_flat(row)}" for row in rows]:
        yield "\n".join([style(title, bold=True), *lines])


def _row(what: str, presets: tuple[str, ...]) -> str:
    return f"{what} ({', '.join(presets)})"


def _flat(line: str) -> str:
    return printable(line).replace("\n", " ")

"""New findings as the workflow commands that GitHub Actions shows beside the code."""

from collections.abc import Iterator

from bot.reports.escape import clipped, printable
from bot.reports.wording import open_findings, plain_text
from rules.report import Report
from rules.rule import Level

LONGEST_MESSAGE = 4000
_COMMANDS = {Level.ERROR: "error", Level.WARNING: "warning", Level.NOTE: "notice"}
# `##[` starts a command anywhere in a line, but only if the line is not a `::` command, as each of these is.
_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def annotations(report: Report) -> Iterator[str]:
    for finding in open_findings(report):
        level = min(finding.level, Level.WARNING) if report.advisory else finding.level
        properties = {"title": finding.rule}
        if finding.anchor:
            properties |= {"file": finding.anchor.path, "line": str(finding.anchor.line)}
        yield annotation(level, plain_text(finding), **properties)


def annotation(level: Level, message: str, **properties: str) -> str:
    pairs = ",".join(f"{name}={printable(each).translate(_IN_PROPERTY)}" for name, each in properties.items())
    return (
        f"::{_COMMANDS[level]} {pairs}::{printable(clipped(message, LONGEST_MESSAGE)).translate(_IN_MESSAGE)}"
    )

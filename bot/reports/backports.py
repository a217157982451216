"""Backports, in each format. The caller says how its format shows a finding."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from bot.reports.escape import block, cell, code, printable, prose
from rules.model.backport import Backport
from rules.report import Finding, Status


def backports_json(
    backports: Sequence[Backport], show: Callable[[Finding], dict[str, Any]]
) -> list[dict[str, Any]]:
    return [
        {
            "target": each.target,
            "outcome": each.outcome,
            "conflicts": [conflict.path for conflict in each.conflicts],
            "findings": [show(finding) for finding in each.findings],
        }
        for each in backports
    ]


def backports_markdown(
    backports: Sequence[Backport], show: Callable[[Finding], str], show_fixed: Callable[[Finding], str]
) -> Iterator[str]:
    """A table with a row for each target, and then the details, in pieces that can be left off the end."""
    if backports:
        rows = [f"| {cell(code(each.target))} | {prose(each.outcome)} |" for each in backports]
        yield "\n".join(["| Target | Pick |", "|---|---|", *rows, ""])
    for each in backports:
        for finding in each.findings:
            yield (show_fixed if finding.status is Status.FIXED else show)(finding)
        if each.commands:
            yield block("\n".join(each.commands), "sh")


def backports_text(backports: Sequence[Backport], show: Callable[[Finding], str]) -> Iterator[str]:
    """Paragraphs for a terminal."""
    for each in backports:
        yield printable(f"Backport to {each.target}: {each.outcome}")
        yield from map(show, each.findings)

"""Backports, in each format. The caller says how its format shows a finding."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from textwrap import indent
from typing import Any

from click import style

from bot.reports.escape import block, cell, code, one_line, printable, prose, wrapped
from bot.reports.wording import ICONS, by_level
from rules.model.backport import Backport, Commit, Outcome
from rules.report import Finding, Status
from rules.rule import Level
from rules.words import count, listing, quote

MOST_CONFLICTS = 20


def backports_json(
    backports: Sequence[Backport], show: Callable[[Finding], dict[str, Any]]
) -> list[dict[str, Any]]:
    return [
        {
            "target": each.target,
            "outcome": each.outcome,
            "commit": each.stopped_at and each.stopped_at.id,
            "conflicts": [conflict.path for conflict in each.conflicts],
            "conflict_kinds": dict(each.conflicts),
            "prerequisites": [
                {"name": commit.name, "commit": commit.id, "subject": commit.subject}
                for commit in each.prerequisites
            ],
            "proven": each.proven,
            "commands": each.commands,
            "findings": [show(finding) for finding in each.findings],
            "unchecked": [gap._asdict() for gap in each.unchecked],
        }
        for each in backports
    ]


def backports_markdown(backports: Sequence[Backport], show: Callable[[Finding], str]) -> Iterator[str]:
    """A table with a row for each target, and then the details, in pieces that can be left out."""
    if backports:
        yield "\n".join(["| Target | Pick | Result |", "|---|---|---|", *map(_row, backports), ""])
    for each in backports:
        pieces = [f"{prose(paragraph)}\n" for paragraph in explanation(each)]
        pieces += map(show, each.findings)
        if each.commands:
            pieces.append("To backport by hand:\n\n" + block("\n".join(each.commands), "sh") + "\n")
        if pieces:
            # On its own, since without it the rest would stand under the target before.
            yield f"#### On {code(each.target)}"
            yield from pieces


def backports_text(backports: Sequence[Backport], show: Callable[[Finding], str]) -> Iterator[str]:
    """Paragraphs for a terminal."""
    for each in backports:
        title = style(f"Backport to {one_line(each.target)}: {each.outcome}", bold=True)
        paragraphs = (wrapped(paragraph, "  ") for paragraph in (summary(each), *explanation(each)))
        yield "\n".join([title, *paragraphs])
        yield from (indent(show(finding), "  ") for finding in each.findings)
        if each.commands:
            yield "  To backport by hand:\n" + indent(printable("\n".join(each.commands)), "      ")


def summary(backport: Backport) -> str:
    """The answer in one line."""
    if backport.outcome is Outcome.ALREADY_APPLIED:
        return "It has this change already."
    if backport.outcome is Outcome.EMPTY:
        stop = backport.stopped_at
        return f"Stops at {quote(stop.name)}, which changes nothing there." if stop else "No commits to pick."
    if backport.outcome is Outcome.CONFLICT:
        first = f"; none after {_names(backport.prerequisites)}" if backport.proven else ""
        return f"Conflicts in {count(len(backport.conflicts), 'file')}{first}."
    levels = Counter(each.level for each in backport.findings if each.status is Status.NEW)
    fixed = sum(each.status is Status.FIXED for each in backport.findings)
    parts = [by_level(levels)] * bool(levels)
    parts += [f"repairs {count(fixed, 'fault')} there"] * bool(fixed)
    said = ", ".join(parts) or "nothing found"
    return f"{said}{'; not all was checked' * bool(backport.unchecked)}.".capitalize()


def explanation(backport: Backport) -> Iterator[str]:
    """Paragraphs, with text from the repository quoted as in a finding's message."""
    if (stop := backport.stopped_at) and backport.conflicts:
        files = [f"{quote(path)} ({kind})" for path, kind in backport.conflicts[:MOST_CONFLICTS]]
        rest = len(backport.conflicts) - len(files)
        yield f"{_described(stop)} conflicts in {', '.join(files)}{f' and {rest} more' * bool(rest)}."
    elif stop:
        yield f"{_described(stop)} is empty there, which stops a backport as a conflict does."
    if backport.proven:
        earlier = ", ".join(map(_described, backport.prerequisites))
        yield f"The branch lacks {earlier}. Picked after that, this has no conflict."
    elif backport.prerequisites:
        yield f"The branch lacks earlier changes to those lines: {_names(backport.prerequisites)}."
    if backport.unchecked:
        gaps = "; ".join(f"{quote(what)}: {quote(why)}" for what, why in backport.unchecked[:3])
        rest = len(backport.unchecked) - 3
        yield f"Not checked: {gaps}{f'; and {rest} more' * (rest > 0)}."


def _row(backport: Backport) -> str:
    pick = f"{ICONS[mood(backport)]} {backport.outcome.replace('-', ' ')}"
    return f"| {cell(code(backport.target))} | {pick} | {cell(prose(summary(backport)))} |"


def mood(backport: Backport) -> str:
    if any(each.blocks for each in backport.findings):
        return "error"
    doubts = any(each.status is Status.NEW and each.level > Level.NOTE for each in backport.findings)
    return "warning" if doubts or backport.stopped_at else "good"


def _names(commits: Sequence[Commit]) -> str:
    return listing((each.name for each in commits), most=10)


def _described(commit: Commit) -> str:
    return f"{quote(commit.name)} ({quote(commit.subject[:120])})"

"""The whole report as one page that needs nothing else."""

from base64 import b64encode
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from importlib.resources import files
from itertools import zip_longest
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined, Template
from markupsafe import Markup

from bot.reports import backports, graph, wording
from bot.reports.diffs import ObjectDiff, Run, by_interest, object_diff, shared_ends
from bot.reports.escape import clipped, printable
from rules.report import Changes, Edge, ObjectChange, Report, Status

# A browser is slow past these.
MOST_ROWS = 40_000
LONGEST_LINE = 4000
MOST_DRAWN_EDGES = 1500
# Diffs start unfolded until they come to this many rows.
OPEN_ROWS = 1500


class Cell(NamedTuple):
    """A line, split around the part that differs from the line beside it."""

    start: str
    differing: str = ""
    end: str = ""


class Shown(NamedTuple):
    diff: ObjectDiff
    is_open: bool


def html(report: Report) -> str:
    diffs, left_out = _diffs(report.changes)
    style, script = _asset("report.css"), _asset("report.js")
    return _template().render(
        report=report,
        changes=report.changes,
        findings={str(status): report.having(status) for status in Status},
        wording=wording,
        backports=backports,
        diffs=diffs,
        left_out=left_out,
        rows=_rows,
        near=graph.drawing(_near(report.changes)[:MOST_DRAWN_EDGES], report.changes.graph.touched),
        whole=graph.drawing(_whole(report.changes)[:MOST_DRAWN_EDGES], report.changes.graph.touched),
        undrawn=max(len(_whole(report.changes)) - MOST_DRAWN_EDGES, 0),
        node_height=graph.HEIGHT,
        style=Markup(style),
        script=Markup(script),
        # Even if something got past the escaping, it could neither run nor load anything.
        policy=f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'",
    )


def _diffs(changes: Changes) -> tuple[list[Shown], list[ObjectChange]]:
    shown, left_out, rows = [], [], 0
    for change in by_interest(changes.objects):
        diff = object_diff(change)
        more = sum(max(len(run.before), len(run.after)) for hunk in diff.hunks for run in hunk.runs)
        if rows + more > MOST_ROWS:
            left_out.append(change)
        else:
            rows += more
            shown.append(Shown(diff, rows <= OPEN_ROWS))
    return shown, left_out


def _rows(run: Run) -> Iterator[tuple[Cell | None, Cell | None]]:
    sides = ([clipped(line, LONGEST_LINE) for line in lines] for lines in (run.before, run.after))
    for old, new in zip_longest(*sides):
        if old is None or new is None or old == new:
            yield None if old is None else Cell(old), None if new is None else Cell(new)
            continue
        start, end = shared_ends(old, new)
        left, right = (Cell(t[:start], t[start : len(t) - end], t[len(t) - end :]) for t in (old, new))
        yield left, right


def _near(changes: Changes) -> list[Edge]:
    """The changed edges among their neighbours, or else the edges of what is touched."""
    touched = changes.graph.touched
    around = [edge for edge in changes.graph.edges if edge.source in touched or edge.target in touched]
    return [*changes.edges, *changes.neighbourhood] or around


def _whole(changes: Changes) -> list[Edge]:
    return [*changes.edges, *changes.graph.edges]


def _prose(message: str) -> Markup:
    pieces = printable(message).split("`")
    return Markup().join(Markup("<code>{}</code>").format(p) if i % 2 else p for i, p in enumerate(pieces))


def _inert(value: object) -> object:
    """Applied to all that the template prints, before it is escaped."""
    return value if isinstance(value, Markup) else printable(str(value))


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"


def _asset(name: str) -> str:
    return files("bot.reports").joinpath("page", name).read_text(encoding="utf-8")


@cache
def _template() -> Template:
    environment = Environment(
        autoescape=True, finalize=_inert, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["prose"] = _prose
    return environment.from_string(_asset("report.html"))

"""Lays out a dependency graph in columns, with what installs first on the left."""

from collections import defaultdict
from collections.abc import Sequence, Set
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

import networkx as nx

from bot.reports.escape import clipped
from rules.report import Edge

CHARACTER, PADDING, HEIGHT, ROW, LANE, GAP, MARGIN = 7.3, 10, 24, 34, 12, 52, 16
LONGEST_LABEL = 48


class Node(NamedTuple):
    name: str
    label: str
    x: int
    y: int
    width: int
    touched: bool


class Link(NamedTuple):
    edge: Edge
    path: str


class Drawing(NamedTuple):
    nodes: list[Node]
    links: list[Link]
    width: int
    height: int


class Slot(NamedTuple):
    """A box, or a lane between boxes. Like edges to one target share a lane through each column."""

    column: int
    name: str
    lane: str = ""


class Span(NamedTuple):
    left: int
    right: int
    y: int


def drawing(edges: Sequence[Edge], touched: Set[str]) -> Drawing:
    boxes = _boxes(edges)
    routes = {edge: _route(edge, boxes) for edge in edges}
    labels = _labels(list(boxes))
    spans = _placed(list(routes.values()), labels)
    nodes = [
        Node(name, labels[name], span.left, span.y - HEIGHT // 2, span.right - span.left, name in touched)
        for name, span in ((name, spans[slot]) for name, slot in sorted(boxes.items()))
    ]
    # The changed ones are drawn last, on top.
    ordered = sorted(routes, key=lambda edge: edge.change != "unchanged")
    links = [Link(edge, _path([spans[slot] for slot in routes[edge]])) for edge in ordered]
    width = max((span.right for span in spans.values()), default=0) + GAP
    return Drawing(
        nodes, links, width, max((span.y for span in spans.values()), default=0) + ROW // 2 + MARGIN
    )


def _boxes(edges: Sequence[Edge]) -> dict[str, Slot]:
    """The members of a cycle share a column."""
    graph: nx.DiGraph[str] = nx.DiGraph((edge.target, edge.source) for edge in edges)
    groups = nx.condensation(graph)
    return {
        name: Slot(column, name)
        for column, generation in enumerate(nx.topological_generations(groups))
        for group in generation
        for name in groups.nodes[group]["members"]
    }


def _route(edge: Edge, boxes: dict[str, Slot]) -> list[Slot]:
    source, target = boxes[edge.source], boxes[edge.target]
    between = range(source.column - 1, target.column, -1)
    return [source, *(Slot(column, edge.target, edge.change) for column in between), target]


def _labels(names: Sequence[str]) -> dict[str, str]:
    """Without a prefix that all share, such as `cozystack.`, which would only make every box wider."""
    firsts = {name.partition(".")[0] for name in names}
    prefix = f"{firsts.pop()}." if len(firsts) == 1 else ""
    return {name: clipped(name.removeprefix(prefix), LONGEST_LABEL) for name in names}


def _placed(routes: Sequence[Sequence[Slot]], labels: dict[str, str]) -> dict[Slot, Span]:
    leads_to: dict[Slot, set[Slot]] = {slot: set() for route in routes for slot in route}
    for slot, following in (pair for route in routes for pair in pairwise(route)):
        leads_to[slot].add(following)
    columns = defaultdict(list)
    for slot in sorted(leads_to):
        columns[slot.column].append(slot)
    heights = {number: sum(map(_height, column)) for number, column in columns.items()}
    spans: dict[Slot, Span] = {}
    x = GAP
    for number, column in columns.items():
        # Near what it waits for, so that fewer lines cross.
        column.sort(
            key=lambda slot: fmean([spans[each].y for each in leads_to[slot] if each in spans] or [0])
        )
        width = round(
            max(len(labels[slot.name]) for slot in column if not slot.lane) * CHARACTER + 2 * PADDING
        )
        y = MARGIN + (max(heights.values()) - heights[number]) // 2
        for slot in column:
            spans[slot] = Span(x, x + width, y + _height(slot) // 2)
            y += _height(slot)
        x += width + GAP
    return spans


def _height(slot: Slot) -> int:
    return LANE if slot.lane else ROW


def _path(spans: Sequence[Span]) -> str:
    source, target = spans[0], spans[-1]
    if source.left == target.left:
        # Down and up bow out differently, or the two edges of a cycle would be one line.
        bow, shift = (source.right + GAP, -5) if source.y < target.y else (source.right + GAP // 2, 5)
        start, end = source.y + shift, target.y - shift
        return f"M{source.right} {start}C{bow} {start} {bow} {end} {target.right} {end}"
    steps = [f"M{source.left} {source.y}"]
    for here, there in pairwise(spans):
        middle = (here.left + there.right) // 2
        steps.append(f"H{here.left}C{middle} {here.y} {middle} {there.y} {there.right} {there.y}")
    return "".join(steps)

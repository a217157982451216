"""Lays out a dependency graph in columns, with what installs first on the left."""

from collections.abc import Sequence, Set
from statistics import fmean
from typing import NamedTuple

import networkx as nx

from bot.reports.escape import clipped
from rules.report import Edge

CHARACTER, PADDING, HEIGHT, ROW, GAP, MARGIN = 7.3, 10, 24, 32, 56, 16
LONGEST_LABEL = 48


class Node(NamedTuple):
    name: str
    label: str
    x: float
    y: float
    width: float
    touched: bool


class Link(NamedTuple):
    edge: Edge
    path: str


class Drawing(NamedTuple):
    nodes: list[Node]
    links: list[Link]
    width: float
    height: float


def drawing(edges: Sequence[Edge], touched: Set[str]) -> Drawing:
    graph: nx.DiGraph[str] = nx.DiGraph((edge.target, edge.source) for edge in edges)
    # The members of a cycle share a column.
    groups = nx.condensation(graph)
    columns = [
        sorted(name for group in generation for name in groups.nodes[group]["members"])
        for generation in nx.topological_generations(groups)
    ]
    prefix = _shared_prefix(list(graph))
    rows = max(map(len, columns), default=0)
    nodes: dict[str, Node] = {}
    x: float = MARGIN
    for column in columns:
        # Near what it waits for, so that fewer lines cross.
        column.sort(key=lambda name: fmean([nodes[n].y for n in graph.pred[name] if n in nodes] or [0]))
        labels = [clipped(name.removeprefix(prefix), LONGEST_LABEL) for name in column]
        width = round(max(map(len, labels)) * CHARACTER + 2 * PADDING)
        top = MARGIN + (rows - len(column)) * ROW / 2
        for row, (name, label) in enumerate(zip(column, labels, strict=True)):
            nodes[name] = Node(name, label, x, top + row * ROW, width, name in touched)
        x += width + GAP
    # The changed ones are drawn last, on top.
    ordered = sorted(edges, key=lambda edge: edge.change != "unchanged")
    links = [Link(edge, _curve(nodes[edge.source], nodes[edge.target])) for edge in ordered]
    return Drawing(list(nodes.values()), links, x - MARGIN, rows * ROW + 2 * MARGIN - (ROW - HEIGHT))


def _shared_prefix(names: Sequence[str]) -> str:
    """Such as `cozystack.`, which would only make every box wider."""
    firsts = {name.partition(".")[0] for name in names}
    return f"{firsts.pop()}." if len(firsts) == 1 else ""


def _curve(source: Node, target: Node) -> str:
    start_y, end_x, end_y = source.y + HEIGHT / 2, target.x + target.width, target.y + HEIGHT / 2
    if source.x == target.x:
        # Down and up bow out differently, or the two edges of a cycle would be one line.
        bow, shift = (end_x + GAP * 0.9, -5) if source.y < target.y else (end_x + GAP * 0.5, 5)
        start_y, end_y = start_y + shift, end_y - shift
        return f"M{end_x} {start_y}C{bow:.0f} {start_y} {bow:.0f} {end_y} {end_x} {end_y}"
    middle = (source.x + end_x) / 2
    return f"M{source.x} {start_y}C{middle} {start_y} {middle} {end_y} {end_x} {end_y}"

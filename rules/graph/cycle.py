"""Packages or releases wait for each other in a circle, so none of them ever installs.

A release also waits for each HelmRelease that it renders, so a cycle can run through a child.
Each cycle is reported once, as its shortest path, with the edges that the change adds marked.

Fails:

    # acme.certs               # acme.network
    dependsOn: [acme.network]  dependsOn: [acme.certs]

Passes:

    # acme.certs               # acme.network
    dependsOn: [acme.network]  dependsOn: []
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

import networkx as nx

from rules.graph.waiting import blocked_by, package_graph, release_graph
from rules.model.preset import Preset
from rules.rule import Level, Problem, Side, Victims, side_rule
from rules.words import quote

Edge = tuple[str, str]


@side_rule("graph/cycle")
def rule(side: Side) -> Iterator[Problem]:
    mark = "removed" if side.is_base else "new"
    for preset in side.platform.presets.values():
        other = side.other.counterpart(preset) if side.other else preset
        packages, releases = package_graph(preset), release_graph(preset)
        circular = _circular_edges(packages)
        # A cycle between Packages repeats between their releases, and is one fault.
        releases.remove_edges_from(
            [edge for edge in releases.edges if releases.edges[edge]["packages"] in circular]
        )
        for noun, graph, build in (
            ("Packages", packages, package_graph),
            ("Releases", releases, release_graph),
        ):
            if edges := _circular_edges(graph):
                known = build(other)
                changed = {edge for edge in edges if not known.has_edge(*edge)}
                for cycle in _cycles(edges, changed):
                    yield _problem(preset, noun, graph, cycle, dict.fromkeys(changed, mark))


def _circular_edges(graph: nx.DiGraph[str]) -> set[Edge]:
    group = {node: n for n, nodes in enumerate(nx.strongly_connected_components(graph)) for node in nodes}
    return {(source, target) for source, target in graph.edges if group[source] == group[target]}


def _cycles(edges: set[Edge], changed: set[Edge]) -> Iterator[list[Edge]]:
    """Shortest cycles, until cutting the first edge of each would leave none."""
    # What both sides have is searched by itself, so that it gets the same cycles on both.
    graph: nx.DiGraph[str] = nx.DiGraph(sorted(edges - changed))
    while circular := _circular_edges(graph):
        yield _through(graph, min(circular))
        graph.remove_edge(*min(circular))
    graph = nx.DiGraph(sorted(edges))
    for source, target in sorted(changed):
        if nx.has_path(graph, target, source):
            yield _through(graph, (source, target))
            graph.remove_edge(source, target)


def _through(graph: nx.DiGraph[str], edge: Edge) -> list[Edge]:
    return [edge, *pairwise(nx.shortest_path(graph, edge[1], edge[0]))]


def _problem(
    preset: Preset, noun: str, graph: nx.DiGraph[str], cycle: list[Edge], marks: dict[Edge, str]
) -> Problem:
    source, target = cycle[0]
    path = quote(source)
    for edge in cycle:
        notes = [note for note in (graph.edges[edge].get("renders") and "renders", marks.get(edge)) if note]
        path += f" →({', '.join(notes)}) {quote(edge[1])}" if notes else f" → {quote(edge[1])}"
    members = {member for member, _ in cycle}
    return Problem(
        key=(noun, *sorted(cycle)),
        level=Level.ERROR,
        message=f"{noun} wait for each other, so none of them ever installs: {path}.",
        help=f"Stop {quote(source)} from waiting for {quote(target)}, or cut another edge of the path.",
        location=graph.edges[cycle[0]]["location"],
        victims=Victims("It also blocks", tuple(n for n in blocked_by(graph, source) if n not in members)),
        releases=tuple(
            each.parent for each in preset.releases.values() if each.parent and str(each) in members
        ),
        preset=preset,
    )

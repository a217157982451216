"""The paths that explain a fault in a dependency graph."""

from collections.abc import Iterable, Iterator, Set
from itertools import islice, pairwise

import networkx as nx

from rules.graph.waiting import Edge

# Of the old ones, and of the new. A dense graph has thousands, and each takes a search.
MOST_CYCLES = 10


class Graph:
    def __init__(self, edges: Iterable[Edge]) -> None:
        self._graph: nx.DiGraph[str] = nx.DiGraph(sorted(edges))

    def circular_edges(self) -> set[Edge]:
        components = enumerate(nx.strongly_connected_components(self._graph))
        group = {node: number for number, nodes in components for node in nodes}
        return {(source, target) for source, target in self._graph.edges if group[source] == group[target]}

    def cycles(self, changed: Set[Edge]) -> Iterator[list[Edge]]:
        """Shortest cycles, each from a changed edge if it has one, until cutting those would leave none."""
        circular = self.circular_edges()
        # What both sides have is searched by itself, so that it gives the same cycles on both.
        yield from islice(Graph(circular - changed)._cut_all(), MOST_CYCLES)
        yield from islice(Graph(circular)._cut_each(circular & changed), MOST_CYCLES)

    def _cut_all(self) -> Iterator[list[Edge]]:
        while left := self.circular_edges():
            yield self._cut(min(left))

    def _cut_each(self, edges: Set[Edge]) -> Iterator[list[Edge]]:
        for source, target in sorted(edges):
            if nx.has_path(self._graph, target, source):
                yield self._cut((source, target))

    def _cut(self, edge: Edge) -> list[Edge]:
        cycle = [edge, *pairwise(nx.shortest_path(self._graph, edge[1], edge[0]))]
        self._graph.remove_edge(*edge)
        return cycle

"""The paths that explain a fault in a dependency graph."""

from collections.abc import Iterable, Iterator, Set
from itertools import pairwise

import networkx as nx

Edge = tuple[str, str]


class Graph:
    def __init__(self, edges: Iterable[Edge]) -> None:
        self._graph: nx.DiGraph[str] = nx.DiGraph(sorted(edges))

    def blocked_by(self, node: str) -> tuple[str, ...]:
        """All that waits for the node, nearest first."""
        layers = nx.bfs_layers(self._graph.reverse(copy=False), node) if node in self._graph else iter(())
        return tuple(name for layer in layers for name in sorted(layer) if name != node)

    def circular_edges(self) -> set[Edge]:
        components = enumerate(nx.strongly_connected_components(self._graph))
        group = {node: number for number, nodes in components for node in nodes}
        return {(source, target) for source, target in self._graph.edges if group[source] == group[target]}

    def cycles(self, changed: Set[Edge]) -> Iterator[list[Edge]]:
        """Shortest cycles, each from a changed edge if it has one, until cutting those would leave none."""
        circular = self.circular_edges()
        # What both sides have is searched by itself, so that it gives the same cycles on both.
        old = Graph(circular - changed)
        while left := old.circular_edges():
            yield old._cut(min(left))
        whole = Graph(circular)
        for source, target in sorted(circular & changed):
            if nx.has_path(whole._graph, target, source):
                yield whole._cut((source, target))

    def _cut(self, edge: Edge) -> list[Edge]:
        cycle = [edge, *pairwise(nx.shortest_path(self._graph, edge[1], edge[0]))]
        self._graph.remove_edge(*edge)
        return cycle

"""Who waits for whom, as graphs. Each edge has the `location` that declares it."""

from __future__ import annotations

import networkx as nx

from rules.model.preset import Preset
from rules.model.release import Role


def package_graph(preset: Preset | None) -> nx.DiGraph[str]:
    graph: nx.DiGraph[str] = nx.DiGraph()
    for package in preset.packages.values() if preset else ():
        for target, location in package.depends_on.items():
            graph.add_edge(package.name, target, location=location)
    return graph


def release_graph(preset: Preset | None) -> nx.DiGraph[str]:
    """An edge also has the `packages` at its ends, if it follows from an edge between them."""
    graph: nx.DiGraph[str] = nx.DiGraph()
    for release in preset.releases.values() if preset else ():
        name = str(release)
        for target, location, package in release.depends_on:
            graph.add_edge(
                name, str(target), location=location, packages=package and (release.package, package)
            )
        if release.role is Role.NESTED:
            graph.add_edge(str(release.parent), name, location=release.location, packages=None, renders=True)
    return graph


def blocked_by(graph: nx.DiGraph[str], node: str) -> tuple[str, ...]:
    """All that waits for the node, nearest first."""
    if node not in graph:
        return ()
    layers = nx.bfs_layers(graph.reverse(copy=False), node)
    return tuple(name for layer in layers for name in sorted(layer) if name != node)

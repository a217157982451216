"""Who waits for whom."""

from __future__ import annotations

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING, NamedTuple

from rules.model.location import Location
from rules.model.preset import Preset
from rules.model.release import Role

if TYPE_CHECKING:
    from rules.graph.paths import Graph

Edge = tuple[str, str]


class Wait(NamedTuple):
    location: Location
    # The edge between Packages that it follows from.
    packages: tuple[str | None, str] | None = None
    # The target is a HelmRelease that the source renders.
    renders: bool = False


def package_waits(preset: Preset) -> dict[Edge, Wait]:
    packages = preset.packages.values()
    return {
        (each.name, target): Wait(place) for each in packages for target, place in each.depends_on.items()
    }


def release_waits(preset: Preset) -> dict[Edge, Wait]:
    waits = {}
    for release in preset.releases.values():
        name = str(release)
        for target, location, package in release.depends_on:
            waits[name, str(target)] = Wait(location, (release.package, package) if package else None)
        if release.role is Role.NESTED:
            waits[str(release.parent), name] = Wait(release.location, renders=True)
    return waits


def has_cycle(edges: Iterable[Edge]) -> bool:
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for edge in edges:
        sorter.add(*edge)
    try:
        sorter.prepare()
    except CycleError:
        return True
    return False


def graph_of(edges: Iterable[Edge]) -> Graph:
    # networkx takes longer to import than all rules take to run, and only a fault needs it.
    from rules.graph.paths import Graph

    return Graph(edges)


def package_graph(preset: Preset) -> Graph:
    return graph_of(package_waits(preset))

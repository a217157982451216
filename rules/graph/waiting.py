"""Who waits for whom."""

from collections import defaultdict
from collections.abc import Iterable, Set
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from rules.model.location import Location
from rules.model.preset import Preset
from rules.model.release import Role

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


def endless(waits: dict[Edge, Wait]) -> dict[Edge, Wait]:
    """The waits for what is on a cycle, or behind one."""
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for edge in waits:
        sorter.add(*edge)
    try:
        sorter.prepare()
    except CycleError:
        finished: set[str] = set()
        while ready := sorter.get_ready():
            finished.update(ready)
            sorter.done(*ready)
        return {edge: wait for edge, wait in waits.items() if edge[1] not in finished}
    return {}


class Waiters:
    def __init__(self, edges: Iterable[Edge]) -> None:
        self._direct: dict[str, set[str]] = defaultdict(set)
        for source, target in edges:
            self._direct[target].add(source)

    def of(self, name: str) -> list[str]:
        return sorted(self._direct.get(name, ()))

    def behind(self, name: str, but: Set[str] = frozenset()) -> list[str]:
        """All that waits for it, nearest first. The search does not enter `but`."""
        found, layer = dict.fromkeys([name]), [name]
        while layer:
            waiting = {each for target in layer for each in self._direct.get(target, ())}
            layer = sorted(each for each in waiting if each not in found and each not in but)
            found.update(dict.fromkeys(layer))
        return list(found)[1:]


def package_waiters(preset: Preset) -> Waiters:
    return Waiters(package_waits(preset))


def has_own_packages(preset: Preset) -> bool:
    """Most options leave the Packages as they are, and can only repeat the preset's faults in them."""
    return preset.unchanged is None or preset.packages != preset.unchanged.packages

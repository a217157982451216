"""Dependencies that a change adds or removes."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

from rules.diff.pairs import PresetPair
from rules.model.platform import Platform
from rules.model.preset import Preset
from rules.model.release import Release
from rules.report import Edge, Graph

# A hub such as the network plugin has dozens of edges, which would bury the changed ones.
MOST_NEIGHBOURS = 4


def changed_edges(pair: PresetPair) -> Iterator[Edge]:
    if any(side and side.root.failure for side in (pair.old, pair.new)):
        return
    before, after = _package_edges(pair.old), _package_edges(pair.new)
    for _, old, new in pair.releases():
        before |= _release_edges(old)
        after |= _release_edges(new)
    yield from (replace(edge, change="added") for edge in sorted(after - before, key=_by_name))
    yield from (replace(edge, change="removed") for edge in sorted(before - after, key=_by_name))


def neighbourhood(head: Platform, changed: Sequence[Edge]) -> tuple[Edge, ...]:
    ends = {end for edge in changed for end in (edge.source, edge.target)}
    if not ends:
        return ()
    edges: set[Edge] = set()
    for preset in head.plain_presets:
        edges.update(_package_edges(preset), *map(_release_edges, preset.releases.values()))
    edges -= {replace(edge, change="unchanged", presets=()) for edge in changed}
    near = {edge for edge in edges if edge.source in ends and edge.target in ends}
    for end in ends:
        for side in ([e for e in edges if e.source == end], [e for e in edges if e.target == end]):
            near.update(side if len(side) <= MOST_NEIGHBOURS else ())
    return tuple(sorted(near, key=_by_name))


def graph(head: Platform, changed: Sequence[Edge], releases: Set[str]) -> Graph:
    """Between packages, or between releases in a layout without them. `releases` are those that differ."""
    presets = head.plain_presets
    everything = [release for preset in presets for release in preset.releases.values()]
    edges = set().union(*map(_package_edges, presets)) or set().union(*map(_release_edges, everything))
    edges -= {replace(edge, change="unchanged", presets=()) for edge in changed}
    packages = {each.package for each in everything if each.package and str(each) in releases}
    return Graph(tuple(sorted(edges, key=_by_name)), frozenset(packages | releases))


def _package_edges(preset: Preset | None) -> set[Edge]:
    packages = preset.packages.values() if preset else ()
    return {
        Edge("packages", each.name, target, "unchanged") for each in packages for target in each.depends_on
    }


def _release_edges(release: Release | None) -> set[Edge]:
    """Those that are written as such. The others follow from an edge between packages."""
    written = [each for each in release.depends_on if not each.package] if release else []
    return {Edge("releases", str(release), str(each.target), "unchanged") for each in written}


def _by_name(edge: Edge) -> tuple[str, str, str]:
    return edge.between, edge.source, edge.target

"""Dependencies that a change adds or removes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from typing import Literal

from rules.diff.pairs import PresetPair
from rules.model.package import Package
from rules.model.platform import Platform
from rules.model.preset import Preset
from rules.model.release import Release
from rules.report import Edge, Graph

# A hub such as the network plugin has dozens of edges, which would bury the changed ones.
MOST_NEIGHBOURS = 4

# What it is between, its source and its target. Cheaper than an `Edge`, of which few are wanted.
Link = tuple[Literal["packages", "releases"], str, str]


def changed_edges(pair: PresetPair) -> Iterator[Edge]:
    if any(side and side.root.failure for side in (pair.old, pair.new)):
        return
    before, after = _package_links(_rewired(pair.old, pair.new)), _package_links(_rewired(pair.new, pair.old))
    before |= _release_links(old for _, old, _ in pair.changed if old)
    after |= _release_links(new for _, _, new in pair.changed if new)
    yield from (Edge(*link, "added") for link in sorted(after - before))
    yield from (Edge(*link, "removed") for link in sorted(before - after))


def neighbourhood(head: Platform, changed: Sequence[Edge]) -> tuple[Edge, ...]:
    ends = {end for edge in changed for end in (edge.source, edge.target)}
    if not ends:
        return ()
    links = _package_links(_packages(head)) | _release_links(_releases(head))
    sides: dict[tuple[str, str], list[Link]] = defaultdict(list)
    near = set()
    for link in links - _links(changed):
        _, source, target = link
        sides["from", source].append(link)
        sides["to", target].append(link)
        if source in ends and target in ends:
            near.add(link)
    near.update(*(side for (_, end), side in sides.items() if end in ends and len(side) <= MOST_NEIGHBOURS))
    return _unchanged(near)


def graph(head: Platform, changed: Sequence[Edge], releases: Set[str]) -> Graph:
    """Between packages, or between releases in a layout without them. `releases` are those that differ."""
    links = _package_links(_packages(head)) or _release_links(_releases(head))
    packages = {each.package for each in _releases(head) if each.package and str(each) in releases}
    return Graph(_unchanged(links - _links(changed)), frozenset(packages | releases))


def _rewired(preset: Preset | None, other: Preset | None) -> Iterator[Package]:
    twins = other.packages if other else {}
    for name, package in preset.packages.items() if preset else ():
        if name not in twins or twins[name].depends_on.keys() != package.depends_on.keys():
            yield package


def _packages(platform: Platform) -> Iterable[Package]:
    """Presets share most."""
    return {id(each): each for preset in platform.plain_presets for each in preset.packages.values()}.values()


def _releases(platform: Platform) -> Iterator[Release]:
    return (release for preset in platform.plain_presets for release in preset.releases.values())


def _package_links(packages: Iterable[Package]) -> set[Link]:
    return {("packages", each.name, target) for each in packages for target in each.depends_on}


def _release_links(releases: Iterable[Release]) -> set[Link]:
    """Those that are written as such. The others follow from an edge between packages."""
    return {
        ("releases", str(release), str(each.target))
        for release in releases
        for each in release.depends_on
        if not each.package
    }


def _links(edges: Iterable[Edge]) -> set[Link]:
    return {(edge.between, edge.source, edge.target) for edge in edges}


def _unchanged(links: Iterable[Link]) -> tuple[Edge, ...]:
    return tuple(Edge(*link, "unchanged") for link in sorted(links))

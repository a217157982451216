"""What a change does, whether or not anything is wrong with it."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from msgspec.structs import replace

from rules.diff.edges import changed_edges, graph, neighbourhood
from rules.diff.objects import object_changes
from rules.diff.pairs import PresetPair, preset_pairs
from rules.diff.releases import changed_releases
from rules.diff.tolerations import changed_tolerations
from rules.model.change import Change
from rules.model.release import ReleaseKey
from rules.report import Changes, Edge, ObjectChange, ReleaseChange, TolerationChange

Row = TypeVar("Row", ReleaseChange, Edge, TolerationChange, ObjectChange)


def summarise(change: Change) -> Changes:
    pairs = preset_pairs(change)
    plain = {pair.label for pair in pairs if not pair.option}
    releases = _first_options(_across(pairs, changed_releases), plain, lambda row: (row.namespace, row.name))
    objects = _first_options(
        _across(pairs, object_changes), plain, lambda row: (row.release, str(row.manifest))
    )
    edges = _across(pairs, changed_edges)
    differing = {name for row in releases for name in row.presets} | {n for e in edges for n in e.presets}
    return Changes(
        releases=releases,
        objects=objects,
        edges=edges,
        graph=graph(change.head, edges, {f"{row.namespace}/{row.name}" for row in releases}),
        neighbourhood=neighbourhood(change.head, edges),
        tolerations=_across(pairs, changed_tolerations),
        identical_presets=tuple(
            pair.label
            for pair in pairs
            if not pair.option and pair.label not in differing and pair.comparable
        ),
    )


def touched_releases(change: Change) -> set[ReleaseKey]:
    """Releases whose output or dependencies differ."""
    return set(_touched(preset_pairs(change)))


def _touched(pairs: Iterable[PresetPair]) -> Iterator[ReleaseKey]:
    for pair in pairs:
        for key, old, new in pair.changed:
            if (
                not (old and new)
                or old.render.digests != new.render.digests
                or [each.target for each in old.depends_on] != [each.target for each in new.depends_on]
            ):
                yield key


def _first_options(rows: Iterable[Row], plain: set[str], key: Callable[[Row], object]) -> tuple[Row, ...]:
    """A thing is listed under an option only if that is the first place where it differs."""
    first: dict[object, Row] = {}
    return tuple(row for row in rows if first.setdefault(key(row), row) is row or row.presets[0] in plain)


def _across(pairs: Iterable[PresetPair], rows: Callable[[PresetPair], Iterable[Row]]) -> tuple[Row, ...]:
    """Each row once, with the presets that have it. An option is named only where no preset does."""
    labels: dict[Row, list[str]] = {}
    for pair in pairs:
        for row in rows(pair):
            if not (pair.option and row in labels):
                labels.setdefault(row, []).append(pair.label)
    return tuple(replace(row, presets=tuple(names)) for row, names in labels.items())

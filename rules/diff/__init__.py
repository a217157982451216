"""What a change does, whether or not anything is wrong with it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from rules.diff.edges import changed_edges, neighbourhood
from rules.diff.pairs import PresetPair, preset_pairs
from rules.diff.releases import changed_releases
from rules.diff.tolerations import changed_tolerations
from rules.model.change import Change
from rules.model.release import ReleaseKey
from rules.report import Changes, Edge, ReleaseChange, TolerationChange

Row = TypeVar("Row", ReleaseChange, Edge, TolerationChange)


def summarise(change: Change) -> Changes:
    pairs = list(preset_pairs(change))
    # A release is listed under an option only if that is the first place where it differs.
    first: dict[tuple[str, str], ReleaseChange] = {}
    plain = {pair.label for pair in pairs if not pair.option}
    releases = tuple(
        row
        for row in _across(pairs, changed_releases)
        if first.setdefault((row.namespace, row.name), row) is row or row.presets[0] in plain
    )
    edges = _across(pairs, changed_edges)
    differing = {name for row in releases for name in row.presets} | {n for e in edges for n in e.presets}
    return Changes(
        releases=releases,
        edges=edges,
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
        for key, old, new in pair.releases():
            if (
                not (old and new)
                or old.render.digests != new.render.digests
                or [each.target for each in old.depends_on] != [each.target for each in new.depends_on]
            ):
                yield key


def _across(pairs: Iterable[PresetPair], rows: Callable[[PresetPair], Iterable[Row]]) -> tuple[Row, ...]:
    """Each row once, with the presets that have it. An option is named only where no preset does."""
    labels: dict[Row, list[str]] = {}
    for pair in pairs:
        for row in rows(pair):
            if not (pair.option and row in labels):
                labels.setdefault(row, []).append(pair.label)
    return tuple(replace(row, presets=tuple(names)) for row, names in labels.items())

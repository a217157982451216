"""Packages or releases wait for each other in a circle, so none of them ever installs.

From Flux 2.8 on, a release also waits for each HelmRelease that it renders, so a cycle can run
through a child. With an older Flux, such a cycle is a warning.
Each cycle is reported once, as its shortest path, with the edges that the change adds marked.

Fails:

    # acme.certs               # acme.network
    dependsOn: [acme.network]  dependsOn: [acme.certs]

Passes:

    # acme.certs               # acme.network
    dependsOn: [acme.network]  dependsOn: []
"""

from collections.abc import Iterator

from rules import offers
from rules.diff import touched_releases
from rules.graph.waiting import Edge, Wait, Waiters, endless, has_own_packages, package_waits, release_waits
from rules.model.change import Change
from rules.model.derived import kept
from rules.model.platform import Platform
from rules.model.preset import Preset
from rules.model.release import ReleaseKey
from rules.rule import Level, Problem, Side, Victims, side_rule
from rules.words import quote

_WAITS = {"Packages": package_waits, "Releases": release_waits}


@side_rule("graph/cycle", offers.releases)
def rule(side: Side) -> Iterator[Problem]:
    if not (knots := _knots(side.platform)) or (side.change and _leaves_knots_alone(side.change)):
        return
    # networkx takes longer to import than all rules take to run.
    from rules.graph.paths import Graph

    mark = "removed" if side.is_base else "new"
    for preset, knot in knots.items():
        other = side.other.counterpart(preset) if side.other else preset
        circular: set[Edge] = set()
        for noun, all_waits in knot.items():
            # A cycle between Packages repeats between their releases, and is one fault.
            waits = {edge: wait for edge, wait in all_waits.items() if wait.packages not in circular}
            graph, waiters = Graph(waits), Waiters(waits)
            changed = waits.keys() - (_WAITS[noun](other).keys() if other else ())
            for cycle in graph.cycles(changed):
                path = [(edge, waits[edge], mark if edge in changed else None) for edge in cycle]
                latent = any(waits[edge].renders for edge in cycle) and not side.platform.has_flux_2_8
                yield _problem(preset, noun, path, waiters.behind(cycle[0][0]), latent=latent)
            circular = graph.circular_edges()


@kept
def _knots(platform: Platform) -> dict[Preset, dict[str, dict[Edge, Wait]]]:
    """For each preset with a cycle, the waits that never end, by what they are between."""
    knots = {
        preset: {noun: found for noun, waits_in in _WAITS.items() if (found := endless(waits_in(preset)))}
        for preset in filter(_has_own_edges, platform.presets.values())
    }
    return {preset: knot for preset, knot in knots.items() if knot}


@kept
def _leaves_knots_alone(change: Change) -> bool:
    """Whether both sides have the same cycles and victims, far from all that the change touches."""
    old, new = (
        {preset.label: knot for preset, knot in _knots(side).items()} for side in (change.base, change.head)
    )
    if old != new or change.head.profile.manifest.flux_file in change.paths:
        return False
    touched = touched_releases(change)
    return not any(
        any(wait.location.path in change.paths for wait in waits.values())
        or not touched.isdisjoint(_parents(preset, {source for source, _ in waits}))
        for preset, knot in _knots(change.head).items()
        for waits in knot.values()
    )


def _parents(preset: Preset, names: set[str]) -> tuple[ReleaseKey, ...]:
    return tuple(each.parent for each in preset.releases.values() if each.parent and str(each) in names)


def _has_own_edges(preset: Preset) -> bool:
    """Most options change what one release renders, and nothing that waits."""
    if (plain := preset.unchanged) is None:
        return True
    return any(
        each.key not in plain.releases or each.depends_on != plain.releases[each.key].depends_on
        for each in preset.judged
    ) or (has_own_packages(preset) and not package_waits(preset).keys() <= package_waits(plain).keys())


def _problem(
    preset: Preset, noun: str, path: list[tuple[Edge, Wait, str | None]], blocked: list[str], *, latent: bool
) -> Problem:
    (source, target), first, _ = path[0]
    told = quote(source)
    for (_, end), wait, mark in path:
        notes = ", ".join(filter(None, ["renders" if wait.renders else None, mark]))
        told += f" →({notes}) {quote(end)}" if notes else f" → {quote(end)}"
    members = {member for (member, _), _, _ in path}
    outcome = "will install once Flux is 2.8 or later" if latent else "ever installs"
    return Problem(
        key=(noun, *sorted(edge for edge, _, _ in path)),
        level=Level.WARNING if latent else Level.ERROR,
        message=f"{noun} wait for each other, so none of them {outcome}: {told}.",
        help=f"Stop {quote(source)} from waiting for {quote(target)}, or cut another edge of the path.",
        location=first.location,
        victims=Victims("It also blocks", tuple(name for name in blocked if name not in members), Level.NOTE),
        releases=_parents(preset, members),
        preset=preset,
    )

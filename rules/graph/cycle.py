"""Packages or releases wait for each other in a circle, so none of them ever installs.

A release also waits for each HelmRelease that it renders, so a cycle can run through a child.
Each cycle is reported once, as its shortest path, with the edges that the change adds marked.

Fails:

    # acme.certs               # acme.network
    dependsOn: [acme.network]  dependsOn: [acme.certs]

Passes:

    # acme.certs               # acme.network
    dependsOn: [acme.network]  dependsOn: []
"""

from collections.abc import Iterator

from rules.graph.waiting import Edge, Wait, graph_of, has_cycle, package_waits, release_waits
from rules.model.preset import Preset
from rules.rule import Level, Problem, Side, Victims, side_rule
from rules.words import quote


@side_rule("graph/cycle")
def rule(side: Side) -> Iterator[Problem]:
    mark = "removed" if side.is_base else "new"
    for preset in filter(_has_own_edges, side.platform.presets.values()):
        other = side.other.counterpart(preset) if side.other else preset
        circular: set[Edge] = set()
        for noun, waits_in in ("Packages", package_waits), ("Releases", release_waits):
            # A cycle between Packages repeats between their releases, and is one fault.
            waits = {edge: wait for edge, wait in waits_in(preset).items() if wait.packages not in circular}
            if has_cycle(waits):
                graph = graph_of(waits)
                changed = waits.keys() - (waits_in(other).keys() if other else ())
                for cycle in graph.cycles(changed):
                    path = [(edge, waits[edge], mark if edge in changed else None) for edge in cycle]
                    yield _problem(preset, noun, path, graph.blocked_by(cycle[0][0]))
                circular = graph.circular_edges()


def _has_own_edges(preset: Preset) -> bool:
    """Most options change what one release renders, and nothing that waits."""
    plain = preset.unchanged.releases if preset.unchanged else {}
    return any(
        each is preset.root or each.key not in plain or each.depends_on != plain[each.key].depends_on
        for each in preset.judged
    )


def _problem(
    preset: Preset, noun: str, path: list[tuple[Edge, Wait, str | None]], blocked: tuple[str, ...]
) -> Problem:
    (source, target), first, _ = path[0]
    told = quote(source)
    for (_, end), wait, mark in path:
        notes = ", ".join(filter(None, ["renders" if wait.renders else None, mark]))
        told += f" →({notes}) {quote(end)}" if notes else f" → {quote(end)}"
    members = {member for (member, _), _, _ in path}
    return Problem(
        key=(noun, *sorted(edge for edge, _, _ in path)),
        level=Level.ERROR,
        message=f"{noun} wait for each other, so none of them ever installs: {told}.",
        help=f"Stop {quote(source)} from waiting for {quote(target)}, or cut another edge of the path.",
        location=first.location,
        victims=Victims("It also blocks", tuple(name for name in blocked if name not in members), Level.NOTE),
        releases=tuple(
            each.parent for each in preset.releases.values() if each.parent and str(each) in members
        ),
        preset=preset,
    )

"""A change lets a workload onto other nodes, or keeps it off some.

This note says what an edit to tolerations, a node selector or required node affinity means: the pools
that are gained and lost, whether the pods can land on a node whose network is not up, and when they
are evicted from a dead node. An edit that means the same as before gets no note.

Fails, with "can now run on `control-plane` nodes", where a change adds:

    tolerations:
    - key: node-role.kubernetes.io/control-plane
      operator: Exists

Passes: a change that reorders tolerations, or writes out one that Kubernetes adds anyway.
"""

from collections import defaultdict
from collections.abc import Iterator

from rules.model.change import Change
from rules.rule import Level, Problem, Victims, change_rule
from rules.scheduling.moves import Move, moves
from rules.words import quote


@change_rule("scheduling/placement-changed")
def rule(change: Change) -> Iterator[Problem]:
    # Presets differ in their pools, and one note tells of them all.
    meanings: dict[tuple[object, ...], dict[str, None]] = defaultdict(dict)
    told: list[Move] = []
    for move in moves(change):
        if not move.opened_effects and (phrases := dict.fromkeys(move.meanings())):
            meanings[move.new.key].update(phrases)
            told.append(move)
    for preset, old, new in told:
        meaning = "; it ".join(meanings[new.key])
        retolerated = old is not None and old.placement.tolerations != new.placement.tolerations
        yield Problem(
            key=(new.release.key, meaning),
            level=Level.NOTE,
            message=f"A pod of release {quote(new.release)} {meaning}.",
            help="Check that this is what the change is for.",
            location=new.at("tolerations" if retolerated else new.selector_field),
            victims=Victims("This holds for", (str(new),)),
            releases=(new.release.key,),
            preset=preset,
        )

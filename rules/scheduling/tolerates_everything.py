"""A workload starts to tolerate every taint.

A toleration with no key also covers the taints that Kubernetes uses to protect pods. They can then land
on a node that is cordoned or has no network, and are no longer evicted from a dead node.

It is a warning where the pods need the pod network and their release is not ordered after the network
plugin: on a fresh install they are placed at once, and cannot start. Otherwise it is a note.

Fails:

    tolerations:
    - operator: Exists

Passes:

    tolerations:
    - key: node-role.kubernetes.io/control-plane
      operator: Exists
"""

from collections.abc import Iterator

from rules.model.change import Change
from rules.rule import Level, Problem, change_rule
from rules.scheduling.moves import Move, moves
from rules.scheduling.network import plugins
from rules.words import listing, quote


@change_rule("scheduling/tolerates-everything")
def rule(change: Change) -> Iterator[Problem]:
    opened = [move for move in moves(change) if move.opened_effects]
    # The first preset gives the wording, so those that install a network go first.
    for move in sorted(opened, key=lambda each: not plugins(each.preset)):
        workload, effects = move.new, move.opened_effects
        which = "" if len(effects) > 1 else f"{quote(*effects)} "
        sentences = [f"{workload.subject} {'now ' if move.old else ''}tolerates every {which}taint."]
        sentences += [f"It {phrase}." for phrase in move.pools()]
        level, advice = Level.NOTE, ""
        if "NoSchedule" in effects:
            level, ordering, advice = _network(move)
            sentences.append(f"It can land on a node whose network is not up{ordering}.")
        if _no_longer_evicted(move):
            sentences.append(f"It is {'no longer' if move.old else 'never'} evicted from a dead node.")
        yield Problem(
            key=workload.key,
            level=level,
            message=" ".join(sentences),
            help=f"Unless it has to run on every node, name the taints that it needs to tolerate.{advice}",
            location=workload.at("tolerations"),
            releases=(workload.release.key,),
            preset=move.preset,
        )


def _network(move: Move) -> tuple[Level, str, str]:
    """The level, the end of the sentence about the network, and any advice."""
    release, ordering = move.new.release, move.preset.ordering
    if move.new.on_host_network:
        return Level.NOTE, ", where it can start because it uses the host's network", ""
    networks = [plugin.release for plugin in plugins(move.preset)]
    if release.remote or not networks or any(each is release for each in networks):
        return Level.NOTE, "", ""
    late = [each for each in networks if each.key not in ordering.before(release.key)]
    if not late:
        return (
            Level.NOTE,
            f", but its release is ordered after {listing(networks)}, so a fresh install is safe",
            "",
        )
    # Waiting for a plugin that waits for this release would close a cycle.
    free = {
        each.package or each.key.name: None for each in late if release.key not in ordering.before(each.key)
    }
    return (
        Level.WARNING,
        f", and its release is not ordered after {listing(late)}, so on a fresh install it may be placed "
        "before it can start",
        f" Or add {listing(free)} to its `dependsOn`." if free else "",
    )


def _no_longer_evicted(move: Move) -> bool:
    evicted_before = (
        move.old.placement.seconds_on_dead_node is not None if move.old else not move.new.is_daemon
    )
    return evicted_before and move.new.placement.seconds_on_dead_node is None

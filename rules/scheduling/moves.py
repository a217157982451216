"""Workloads that a change lets onto other nodes than before, and what that means."""

from collections.abc import Iterator
from typing import NamedTuple

from rules.diff.pairs import changed_objects, preset_pairs
from rules.model.change import Change
from rules.model.derived import kept
from rules.model.manifest import Manifest
from rules.model.pods import Pod, pods
from rules.model.preset import Preset
from rules.model.release import Release, Role
from rules.model.tolerations import Toleration, describe, tolerations
from rules.scheduling.matcher import Placement
from rules.scheduling.nodes import no_network_taints, nodes
from rules.scheduling.workloads import Workload, workloads
from rules.words import count, listing


class Move(NamedTuple):
    preset: Preset
    # None for a workload that is new.
    old: Workload | None
    new: Workload

    @property
    def opened_effects(self) -> set[str]:
        """The effects for which it starts to tolerate every taint."""
        return _blanket(self.new) - _blanket(self.old)

    def pools(self) -> Iterator[str]:
        """Phrases such as "can now run on `control-plane` nodes"."""
        if self.old is None or self.new.release.remote:
            return
        was, now = (
            {node.name for node in nodes(self.preset) if side.placement.fits(node)}
            for side in (self.old, self.new)
        )
        if now - was:
            yield f"can now run on {listing(sorted(now - was))} nodes"
        if was - now:
            yield f"can no longer run on {listing(sorted(was - now))} nodes"

    def meanings(self) -> Iterator[str]:
        if self.old is None:
            return
        was, now = self.old.placement, self.new.placement
        yield from self.pools()
        taints = no_network_taints(self.preset)
        if bool(was.untolerated(taints)) != (kept_off := bool(now.untolerated(taints))):
            yield f"can {'no longer' if kept_off else 'now'} land on a node whose network is not up"
        if gained := _beyond(self.new, was):
            yield f"now tolerates {listing(gained)}"
        if lost := _beyond(self.old, now):
            yield f"no longer tolerates {listing(lost)}"
        if was.seconds_on_dead_node != (seconds := now.seconds_on_dead_node):
            yield (
                "is no longer evicted from a dead node"
                if seconds is None
                else f"is now evicted from a dead node after {count(max(seconds, 0), 'second')}"
            )
        known = {key for node in nodes(self.preset) for key in node.labels}
        asked = (each for each in now.requirements if each.needs_label and each not in was.requirements)
        if unknown := [each for each in asked if each.key not in known]:
            yield f"now asks for nodes with {listing(unknown)}, which no pool is known to have"


@kept
def moves(change: Change) -> list[Move]:
    return list(_moves(change))


def _moves(change: Change) -> Iterator[Move]:
    """Under an option, only the workloads that have not moved in a preset as it is."""
    plain: set[tuple[object, ...]] = set()
    installed = {key for preset in change.base.plain_presets for key in preset.releases}
    for pair in preset_pairs(change):
        if pair.new is None:
            continue
        for key, old, new in pair.changed:
            # A release that only reaches one more preset brings no new pods.
            if new is None or new.role is Role.SPARE or (old is None and key in installed):
                continue
            for was, now in _lined_up(old, new):
                if (was and was.placement == now.placement) or (pair.option and now.key in plain):
                    continue
                if not pair.option:
                    plain.add(now.key)
                yield Move(pair.new, was, now)


def _lined_up(old: Release | None, new: Release) -> Iterator[tuple[Workload | None, Workload]]:
    changed = list(changed_objects(old, new))
    # A workload that changes its kind keeps its name.
    gone = {
        was.name: was for was, now in changed if was and not now and any(each.built_in for each in pods(was))
    }
    for was, now in changed:
        if now is None:
            continue
        found = {each.pod.pointer: each for each in workloads(new, [now])}
        # In a custom resource, a pod shows only while it has a setting.
        for pod in pods(was) if was else ():
            if (
                not pod.built_in
                and pod.pointer not in found
                and not any(p.pointer == pod.pointer for p in pods(now))
            ):
                found[pod.pointer] = Workload(new, now, pod._replace(spec={}))
        for workload in found.values():
            yield _earlier(workload, was or gone.get(now.name)), workload


def _earlier(workload: Workload, was: Manifest | None) -> Workload | None:
    if was is None:
        return None
    same = (pod for pod in pods(was) if pod.built_in or pod.pointer == workload.pod.pointer)
    return Workload(workload.release, was, next(same, Pod(workload.pod.pointer, {}, workload.pod.built_in)))


def _blanket(workload: Workload | None) -> set[str]:
    tolerated = workload.placement.tolerations if workload else ()
    return {each.effect for each in tolerated if not each.key and each.value is None} - {"PreferNoSchedule"}


def _beyond(workload: Workload, other: Placement) -> tuple[str, ...]:
    """What it writes that the other does not tolerate at all."""

    def covered(one: Toleration) -> bool:
        return any(each.matches(one.key, one.value, one.effect) for each in other.tolerations)

    return describe(frozenset(one for one in tolerations(workload.pod.spec) if not covered(one)))

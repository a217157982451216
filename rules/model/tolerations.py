"""Tolerations by what they mean rather than by how they are written."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from rules.model.manifest import mappings, text

EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")
NOT_READY = "node.kubernetes.io/not-ready"
UNREACHABLE = "node.kubernetes.io/unreachable"
NETWORK_UNAVAILABLE = "node.kubernetes.io/network-unavailable"
# How long the API server lets a pod stay on a failed node, unless the pod says otherwise.
DEFAULT_SECONDS = 300
_DAEMON_CONDITIONS = tuple(
    f"node.kubernetes.io/{name}"
    for name in ("disk-pressure", "memory-pressure", "pid-pressure", "unschedulable")
)


class Toleration(NamedTuple):
    """One effect of one entry. An empty key matches every key, and a value of None every value."""

    key: str
    value: str | None
    effect: str
    seconds: int | None = None

    def matches(self, key: str, value: str | None, effect: str) -> bool:
        return self.key in ("", key) and self.value in (None, value) and self.effect == effect

    def implies(self, other: "Toleration") -> bool:
        return self.matches(other.key, other.value, other.effect) and self.seconds == other.seconds


def tolerations(pod_spec: dict[str, Any]) -> frozenset[Toleration]:
    """Two lists that tolerate the same taints for as long give the same set."""
    found = set(_written(pod_spec))
    return frozenset(one for one in found if not any(other != one and other.implies(one) for other in found))


def effective(pod_spec: dict[str, Any], *, daemon: bool = False) -> tuple[Toleration, ...]:
    """With those that Kubernetes adds, and in order: the first that matches a taint times the eviction."""
    found = list(_written(pod_spec))
    if daemon:
        keys = (
            (*_DAEMON_CONDITIONS, NETWORK_UNAVAILABLE) if pod_spec.get("hostNetwork") else _DAEMON_CONDITIONS
        )
        added = [Toleration(key, None, "NoExecute") for key in (NOT_READY, UNREACHABLE)]
        added += [Toleration(key, None, "NoSchedule") for key in keys]
        # The controller overwrites an entry that differs only in its time limit.
        found = [
            lasting if (lasting := one._replace(seconds=None)) in added else one for one in found
        ] + added
    for key in (NOT_READY, UNREACHABLE):
        if not any(one.key in ("", key) and one.effect == "NoExecute" for one in found):
            found.append(Toleration(key, None, "NoExecute", DEFAULT_SECONDS))
    return tuple(found)


def _written(pod_spec: dict[str, Any]) -> Iterator[Toleration]:
    for _, entry in mappings(pod_spec, "tolerations"):
        value = None if entry.get("operator") == "Exists" else str(entry.get("value") or "")
        seconds = entry.get("tolerationSeconds")
        for effect in [named] if (named := text(entry, "effect")) else EFFECTS:
            timed = effect == "NoExecute" and isinstance(seconds, int)
            yield Toleration(text(entry, "key"), value, effect, seconds if timed else None)


def describe(tolerated: frozenset[Toleration]) -> tuple[str, ...]:
    """In kubectl's `key=value:effect` spelling, with no effect where all are tolerated."""
    effects: dict[str, set[str]] = defaultdict(set)
    for one in tolerated:
        taint = (one.key or "everything") + (f"={one.value}" if one.value is not None else "")
        effects[taint].add(one.effect if one.seconds is None else f"{one.effect} for {one.seconds}s")
    return tuple(
        taint if found == set(EFFECTS) else f"{taint}:{','.join(sorted(found))}"
        for taint, found in sorted(effects.items())
    )

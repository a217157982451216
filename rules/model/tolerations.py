"""Tolerations by what they mean rather than by how they are written."""

from collections import defaultdict
from typing import Any, NamedTuple

from rules.model.manifest import mappings, text

EFFECTS = ("NoSchedule", "PreferNoSchedule", "NoExecute")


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
    found = set()
    for _, entry in mappings(pod_spec, "tolerations"):
        value = None if entry.get("operator") == "Exists" else str(entry.get("value") or "")
        seconds = entry.get("tolerationSeconds")
        for effect in [named] if (named := text(entry, "effect")) else EFFECTS:
            timed = effect == "NoExecute" and isinstance(seconds, int)
            found.add(Toleration(text(entry, "key"), value, effect, seconds if timed else None))
    return frozenset(one for one in found if not any(other != one and other.implies(one) for other in found))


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

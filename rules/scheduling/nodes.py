"""The kinds of node that a preset runs on."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

from rules.model.derived import kept
from rules.model.preset import Preset


class Taint(NamedTuple):
    key: str
    value: str
    effect: str

    @classmethod
    def parse(cls, written: str) -> "Taint":
        pair, _, effect = written.rpartition(":")
        key, _, value = pair.partition("=")
        return cls(key, value, effect)

    def __str__(self) -> str:
        return f"{self.key}={self.value}:{self.effect}" if self.value else f"{self.key}:{self.effect}"


class Node(NamedTuple):
    """Stands for a pool."""

    name: str
    # None for a label that it is known not to have. Any other label may be there.
    labels: dict[str, str | None]
    taints: tuple[Taint, ...]


@kept
def nodes(preset: Preset) -> list[Node]:
    return [
        Node(pool.name, {**dict.fromkeys(pool.absent_labels), **pool.labels}, parsed(pool.taints))
        for pool in preset.profile.scheduling.pools
        if matches(preset.name, pool.presets) and not matches(preset.name, pool.except_presets)
    ]


def no_network_taints(preset: Preset) -> tuple[Taint, ...]:
    return parsed(preset.profile.scheduling.no_network_taints)


def parsed(taints: Iterable[str]) -> tuple[Taint, ...]:
    return tuple(map(Taint.parse, taints))


def matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def toleration_lines(taints: Iterable[Taint]) -> str:
    """The YAML that lets a pod onto nodes with these taints."""
    entries = (
        f"- key: {each.key}\n  operator: Exists\n  effect: {each.effect}" for each in dict.fromkeys(taints)
    )
    return "\n".join(["tolerations:", *entries])

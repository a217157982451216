"""Which nodes a pod may be put on, as kube-scheduler decides it from labels and taints."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from msgspec import Struct

from rules.model.fields import mapping, sequence
from rules.model.manifest import mappings, text
from rules.model.tolerations import UNREACHABLE, Toleration, effective
from rules.scheduling.nodes import Node, Taint

_TERMS = ("affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms")
_INTEGER = re.compile(r"[+-]?[0-9]{1,19}")


class Requirement(NamedTuple):
    key: str
    operator: str
    values: tuple[str, ...]

    @property
    def needs_label(self) -> bool:
        return self.operator not in ("NotIn", "DoesNotExist")

    def allows(self, node: Node) -> bool:
        """True also where the profile does not tell, or where the API server would refuse the pod."""
        if self.key not in node.labels:
            return True
        value = node.labels[self.key]
        match self.operator:
            case "In" | "NotIn":
                return (value in self.values) == self.needs_label
            case "Exists" | "DoesNotExist":
                return (value is not None) == self.needs_label
            case "Gt" | "Lt":
                both = (value or "", *self.values)
                if len(self.values) != 1 or not all(map(_INTEGER.fullmatch, both)):
                    return False
                have, bound = map(int, both)
                return have > bound if self.operator == "Gt" else have < bound
        return True

    def __str__(self) -> str:
        if self.operator in ("Exists", "DoesNotExist"):
            return self.key if self.needs_label else f"!{self.key}"
        values = ", ".join(f'"{value}"' for value in self.values)
        if self.operator == "In" and len(self.values) == 1:
            return f"{self.key}={values}"
        return f"{self.key} {self.operator.lower()} ({values})"


class Placement(Struct, frozen=True):
    """What a pod asks of a node: all of `selector`, and all of one of the `terms` if it has any."""

    selector: tuple[Requirement, ...]
    terms: tuple[tuple[Requirement, ...], ...]
    tolerations: tuple[Toleration, ...]

    @classmethod
    def of(cls, pod_spec: dict[str, Any], *, daemon: bool = False) -> "Placement":
        pairs = mapping(pod_spec, "nodeSelector").items()
        return cls(
            tuple(Requirement(key, "In", (value,)) for key, value in pairs if isinstance(value, str)),
            tuple(tuple(_requirements(term)) for _, term in mappings(pod_spec, *_TERMS)),
            effective(pod_spec, daemon=daemon),
        )

    @property
    def requirements(self) -> tuple[Requirement, ...]:
        return tuple(dict.fromkeys([*self.selector, *(each for term in self.terms for each in term)]))

    def selects(self, node: Node) -> bool:
        def met(requirements: Iterable[Requirement]) -> bool:
            return all(each.allows(node) for each in requirements)

        # An empty term matches nothing.
        return met(self.selector) and (not self.terms or any(term and met(term) for term in self.terms))

    def untolerated(self, taints: Iterable[Taint]) -> list[Taint]:
        """Those that keep the pod away."""
        return [
            taint
            for taint in taints
            if taint.effect != "PreferNoSchedule"
            and not any(each.matches(*taint) for each in self.tolerations)
        ]

    def fits(self, node: Node) -> bool:
        return self.selects(node) and not self.untolerated(node.taints)

    @property
    def seconds_on_dead_node(self) -> int | None:
        """None if it is never evicted."""
        return next(
            (each.seconds for each in self.tolerations if each.matches(UNREACHABLE, "", "NoExecute")), 0
        )


def _requirements(term: dict[str, Any]) -> Iterator[Requirement]:
    # The only field is `metadata.name`, which reads like one more label.
    for _, entry in (*mappings(term, "matchExpressions"), *mappings(term, "matchFields")):
        yield Requirement(
            text(entry, "key"),
            text(entry, "operator"),
            tuple(map(str, sequence(entry, "values"))),
        )

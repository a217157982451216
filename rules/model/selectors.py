"""Kubernetes' label selectors."""

from typing import Any

from rules.model.fields import mapping, sequence
from rules.model.manifest import mappings


def selects(selector: Any, present: dict[str, Any]) -> bool:
    """An empty selector selects everything."""
    return mapping(selector, "matchLabels").items() <= present.items() and all(
        _holds(expression, present) for _, expression in mappings(selector, "matchExpressions")
    )


def _holds(expression: dict[str, Any], present: dict[str, Any]) -> bool:
    key = str(expression.get("key"))
    among = key in present and present[key] in sequence(expression, "values")
    outcomes = {"In": among, "NotIn": not among, "Exists": key in present, "DoesNotExist": key not in present}
    return outcomes.get(str(expression.get("operator")), False)

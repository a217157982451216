"""Kubernetes' label selectors."""

from typing import Any

from rules.model.manifest import dig, mappings


def labels(value: Any, *pointer: str | int) -> dict[str, Any]:
    found = dig(value, *pointer)
    return found if isinstance(found, dict) else {}


def selects(selector: Any, present: dict[str, Any]) -> bool:
    """An empty selector selects everything."""
    return labels(selector, "matchLabels").items() <= present.items() and all(
        _holds(expression, present) for _, expression in mappings(selector, "matchExpressions")
    )


def _holds(expression: dict[str, Any], present: dict[str, Any]) -> bool:
    key, values = str(expression.get("key")), expression.get("values")
    among = key in present and isinstance(values, list) and present[key] in values
    outcomes = {"In": among, "NotIn": not among, "Exists": key in present, "DoesNotExist": key not in present}
    return outcomes.get(str(expression.get("operator")), False)

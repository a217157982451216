"""Reads collections out of a rendered object. Any other shape reads as an empty one."""

from typing import Any

from rules.model.manifest import dig


def mapping(value: Any, *pointer: str | int) -> dict[str, Any]:
    return found if isinstance(found := dig(value, *pointer), dict) else {}


def sequence(value: Any, *pointer: str | int) -> list[Any]:
    return found if isinstance(found := dig(value, *pointer), list) else []


def strings(value: Any, *pointer: str | int) -> list[str]:
    return [item for item in sequence(value, *pointer) if isinstance(item, str)]

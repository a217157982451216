"""A CustomResourceDefinition in a line for each field, since its YAML runs to thousands."""

from collections.abc import Iterator
from json import dumps
from typing import Any

from rules.model.location import dotted
from rules.model.manifest import Manifest, dig, mappings, text
from rules.words import count

Facts = dict[tuple[str, ...], dict[str, Any]]
_NESTED = ("properties", "items", "additionalProperties")


def crd_summary(before: Manifest | None, after: Manifest | None) -> tuple[list[str], list[str]]:
    """What only the first has, and what only the second has. A field stands for all that is below it."""
    old, new = _facts(before), _facts(after)
    return list(_only(old, new)), [*_only(new, old), *_reworded(old, new)]


def _facts(crd: Manifest | None) -> Facts:
    if crd is None:
        return {}
    spec = crd.get("spec")
    facts: Facts = {
        ("metadata",): _without(crd.get("metadata"), "name"),
        ("definition",): _without(spec, "versions"),
    }
    for _, version in mappings(spec, "versions"):
        name = f"version {text(version, 'name')}"
        facts.update(_fields(dig(version, "schema", "openAPIV3Schema"), (name,)))
        facts[(name,)] = facts.get((name,), {}) | _without(version, "name", "schema")
    return facts


def _fields(schema: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], dict[str, Any]]]:
    if not isinstance(schema, dict):
        return
    yield path, _without(schema, *(key for key in _NESTED if isinstance(schema.get(key), dict)))
    for name, inner in _without(schema.get("properties")).items():
        yield from _fields(inner, (*path, name))
    yield from _fields(schema.get("items"), (*path, "[]"))
    yield from _fields(schema.get("additionalProperties"), (*path, "*"))


def _without(mapping: Any, *keys: str) -> dict[str, Any]:
    return (
        {key: each for key, each in mapping.items() if key not in keys} if isinstance(mapping, dict) else {}
    )


def _only(these: Facts, those: Facts) -> Iterator[str]:
    for path, facts in these.items():
        if path in those:
            for key, value in _without(facts, "description").items():
                if (key, value) not in those[path].items():
                    yield from (f"{_name(path)} {key}{each}" for each in _own(value, those[path].get(key)))
        elif path[:-1] in those or (len(path) == 1 and facts):
            brief = [
                _brief(key, facts[key]) for key in ("type", "scope", "served", "storage") if key in facts
            ]
            if brief or len(path) > 1:
                yield f"{_name(path)} ({', '.join(brief)})".removesuffix(" ()")


def _own(value: Any, other: Any) -> list[str]:
    """Of two lists, such as enums, only the members that the other lacks."""
    if isinstance(value, list) and isinstance(other, list):
        theirs = set(map(_written, other))
        return [f" has {each}" for each in map(_written, value) if each not in theirs]
    return [f": {_written(value)}"]


def _written(value: Any) -> str:
    return dumps(value, ensure_ascii=False, sort_keys=True)


def _brief(key: str, value: Any) -> str:
    return f"{key}: {value if isinstance(value, str) else dumps(value)}"


def _reworded(old: Facts, new: Facts) -> Iterator[str]:
    if number := sum(
        old[at].get("description") != new[at].get("description") for at in old.keys() & new.keys()
    ):
        yield f"({count(number, 'description')} reworded)"


def _name(path: tuple[str, ...]) -> str:
    return f"{path[0]}: {dotted(path[1:]).replace('.[]', '[]')}" if path[1:] else path[0]

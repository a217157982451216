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
    old, new = _facts(before, after), _facts(after, before)
    return list(_only(old, new)), [*_only(new, old), *_reworded(old, new)]


def _facts(crd: Manifest | None, other: Manifest | None) -> Facts:
    if crd is None:
        return {}
    spec = crd.get("spec")
    facts: Facts = {
        ("metadata",): _without(crd.get("metadata"), "name"),
        ("definition",): _without(spec, "versions"),
    }
    theirs = _versions(other)
    for name, version in _versions(crd).items():
        schemas = (dig(each, "schema", "openAPIV3Schema") for each in (version, theirs.get(name)))
        facts.update(_fields((name,), *schemas))
        facts[(name,)] = facts.get((name,), {}) | _without(version, "name", "schema")
    return facts


def _versions(crd: Manifest | None) -> dict[str, Any]:
    spec = crd.get("spec") if crd else None
    return {f"version {text(each, 'name')}": each for _, each in mappings(spec, "versions")}


def _fields(
    path: tuple[str, ...], schema: Any, other: Any
) -> Iterator[tuple[tuple[str, ...], dict[str, Any]]]:
    """Not those that the other side has as they are, nor those below a field that it lacks."""
    if not isinstance(schema, dict) or schema == other:
        return
    yield path, _without(schema, *(key for key in _NESTED if isinstance(schema.get(key), dict)))
    if isinstance(other, dict) or len(path) == 1:
        for name, inner in _without(schema.get("properties")).items():
            yield from _fields((*path, name), inner, dig(other, "properties", name))
        for step, key in ("[]", "items"), ("*", "additionalProperties"):
            yield from _fields((*path, step), schema.get(key), dig(other, key))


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

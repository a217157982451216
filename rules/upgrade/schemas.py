"""Compares two JSON schemas, for the values that the old one took and the new one does not."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from rules.model.fields import mapping, sequence
from rules.model.manifest import Manifest, dig, mappings, text

# Stands for any item of a list, or any key of a mapping.
EACH = "*"
_UPPER_BOUNDS = ("maximum", "maxLength", "maxItems", "maxProperties")
_LOWER_BOUNDS = ("minimum", "minLength", "minItems", "minProperties")
REMOVED, REQUIRED, LISTED = "is removed", "is now required", "is now limited to a list of values"


class Narrowing(NamedTuple):
    path: tuple[str, ...]
    how: str
    # A new bound, pattern or rule, as opposed to the loss of a field, a type or a listed value.
    is_constraint: bool = False

    def __str__(self) -> str:
        return f"{'.'.join(self.path)} {self.how}"


def narrowings(old: Any, new: Any, path: tuple[str, ...] = ()) -> Iterator[Narrowing]:
    if not (isinstance(old, dict) and isinstance(new, dict)) or old == new:
        return
    was, now = _types(old), _types(new)
    if was and now and was - now - ({"integer"} if "number" in now else set()):
        yield Narrowing(path, f"changes from {' or '.join(sorted(was))} to {' or '.join(sorted(now))}")
        return
    if sequence(new, "enum") and (lost := [str(e) for e in sequence(old, "enum") if e not in new["enum"]]):
        yield Narrowing(path, f"no longer allows {', '.join(lost)}")
    yield from (Narrowing(path, how, is_constraint=True) for how in _tighter(old, new))
    before, after = mapping(old, "properties"), mapping(new, "properties")
    is_open = new.get("x-kubernetes-preserve-unknown-fields") or new.get("additionalProperties")
    for key, schema in before.items():
        if key in after:
            yield from narrowings(schema, after[key], (*path, key))
        elif not is_open:
            yield Narrowing((*path, key), REMOVED)
    for key in sequence(new, "required"):
        if key not in sequence(old, "required"):
            yield Narrowing((*path, str(key)), REQUIRED)
    for key in ("items", "additionalProperties"):
        yield from narrowings(old.get(key), new.get(key), (*path, EACH))


def schema_at(schema: Any, path: tuple[str, ...]) -> Any:
    for step in path:
        each = dig(schema, "items") or dig(schema, "additionalProperties")
        schema = each if step == EACH else dig(schema, "properties", step)
    return schema


def versions(crd: Manifest) -> dict[str, dict[str, Any]]:
    return {text(version, "name"): version for _, version in mappings(crd.body, "spec", "versions")}


def version_schema(crd: Manifest, version: str) -> Any:
    return dig(versions(crd), version, "schema", "openAPIV3Schema")


def _tighter(old: dict[str, Any], new: dict[str, Any]) -> Iterator[str]:
    if sequence(new, "enum") and not sequence(old, "enum"):
        yield LISTED
    for bound in (*_UPPER_BOUNDS, *_LOWER_BOUNDS):
        # No length is below 0 anyway.
        was, now = (
            old.get(bound, 0 if bound in _LOWER_BOUNDS and bound != "minimum" else None),
            new.get(bound),
        )
        if isinstance(now, int | float) and (
            not isinstance(was, int | float) or (now < was if bound in _UPPER_BOUNDS else now > was)
        ):
            yield f"gets {bound} {now}"
    # A reworded pattern or rule is as often a looser one, so only additions count.
    if "pattern" in new and "pattern" not in old:
        yield "gets a pattern"
    if _rules_on_values(new) > _rules_on_values(old):
        yield "gets a validation rule"


def _rules_on_values(schema: dict[str, Any]) -> int:
    """A rule that names `oldSelf` limits edits, and lets a stored value be."""
    return sum(
        "oldSelf" not in text(each, "rule") for _, each in mappings(schema, "x-kubernetes-validations")
    )


def _types(schema: dict[str, Any]) -> set[str]:
    if schema.get("x-kubernetes-int-or-string"):
        return {"integer", "string"}
    choices = [schema, *(each for key in ("anyOf", "oneOf") for _, each in mappings(schema, key))]
    return {str(name) for each in choices for name in sequence(each, "type") or [text(each, "type")] if name}

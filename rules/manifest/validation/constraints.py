"""The limits that a CRD's schema puts on one value. Formats and CEL rules are not evaluated."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from rules.manifest.validation.shape import type_of
from rules.model.fields import sequence
from rules.model.schemas import Schema
from rules.words import listing, quote

_SIZES = {
    "string": ("Length", "characters"),
    "array": ("Items", "entries"),
    "object": ("Properties", "fields"),
}


def broken_constraints(value: Any, schema: Schema) -> Iterator[str]:
    if (members := sequence(schema, "enum")) and value not in members:
        yield f"must be one of {listing(members, most=12)}"
    if isinstance(value, str) and isinstance(pattern := schema.get("pattern"), str):
        if (compiled := _compiled(pattern)) and not compiled.search(value):
            yield f"must match {quote(pattern)}"
    elif isinstance(value, dict):
        yield from _alternatives(value, schema)
    yield from _bounds(value, schema)


def _bounds(value: Any, schema: Schema) -> Iterator[str]:
    kind = type_of(value)
    for end, sign, inclusive, exclusive in (("min", 1, "at least", "over"), ("max", -1, "at most", "under")):
        if kind in _SIZES:
            suffix, noun = _SIZES[kind]
            if isinstance(limit := schema.get(end + suffix), int) and sign * len(value) < sign * limit:
                yield f"must have {inclusive} {limit} {noun}"
        elif kind != "boolean" and isinstance(limit := schema.get(f"{end}imum"), int | float):
            strict = schema.get(f"exclusive{end.title()}imum")
            if sign * value < sign * limit or (strict and value == limit):
                yield f"must be {exclusive if strict else inclusive} {limit}"


def _alternatives(value: dict[str, Any], schema: Schema) -> Iterator[str]:
    """`oneOf` and `anyOf`, where they only choose between fields."""
    for keyword, amount in (("oneOf", "exactly"), ("anyOf", "at least")):
        branches = sequence(schema, keyword)
        if branches and all(isinstance(each, dict) and each.keys() == {"required"} for each in branches):
            choices = [[str(key) for key in sequence(each, "required")] for each in branches]
            met = sum(all(key in value for key in choice) for choice in choices)
            if not met or (met > 1 and keyword == "oneOf"):
                yield f"must have {amount} one of {listing('+'.join(choice) for choice in choices)}"


@lru_cache(maxsize=1024)
def _compiled(pattern: str) -> Any:
    # The server's own dialect, in which no pattern from a pull request can take exponential time.
    import re2  # type: ignore[import-untyped]

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error:
        return None

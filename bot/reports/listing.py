"""An object as lines that are good to compare. They read as YAML, and are not meant to be applied."""

import re
from collections.abc import Iterator
from contextlib import suppress
from json import dumps, loads
from typing import Any, NamedTuple

from rules.model.location import Pointer

# A longer line of JSON is spread out, so that a diff shows the one field that changed.
LONGEST_JSON = 120
# Indenting JSON costs the square of its depth.
_TOO_DEEP = re.compile(r"(?:[\[{][^\[\]{}]*+){60}")
_PLAIN = re.compile(r"(?:--|[A-Za-z_/(])[^\s:#]*+(?:[: ][^\s:#]++)*+")
_WORDS = {"y", "yes", "on", "true", "n", "no", "off", "false", "null"}
_FIRST = ("apiVersion", "kind", "metadata", "name")


class Line(NamedTuple):
    text: str
    # The mapping, list or text that it is in.
    inside: Pointer


def listed(value: Any, pointer: Pointer = (), margin: str = "") -> Iterator[Line]:
    """With keys in order, so that moving one is no change."""
    if isinstance(value, dict):
        for key in sorted(value, key=lambda key: (key not in _FIRST, key)):
            yield from _entry(f"{margin}{_scalar(key)}:", value[key], pointer, key, margin)
    else:
        for index, item in enumerate(value):
            name = item.get("name") if isinstance(item, dict) else None
            step = name if isinstance(name, str) else index
            if item and isinstance(item, dict | list):
                first, *rest = listed(item, (*pointer, step), f"{margin}  ")
                yield from (first._replace(text=f"{margin}- {first.text[len(margin) + 2 :]}"), *rest)
            else:
                yield from _entry(f"{margin}-", item, pointer, step, margin)


def _entry(lead: str, value: Any, pointer: Pointer, step: str | int, margin: str) -> Iterator[Line]:
    if value and isinstance(value, dict | list):
        yield Line(lead, pointer)
        yield from listed(value, (*pointer, step), margin + "  " * isinstance(value, dict))
    elif isinstance(value, str) and "\n" in (text := _spread(value)):
        yield Line(f"{lead} |" if text.endswith("\n") else f"{lead} |-", pointer)
        inside = (*pointer, step)
        yield from (Line(f"{margin}  {each}", inside) for each in text.removesuffix("\n").split("\n"))
    else:
        yield Line(f"{lead} {_scalar(value)}", pointer)


def _spread(text: str) -> str:
    if (
        len(text) > LONGEST_JSON
        and text[0] in "[{"
        and "\n" not in text.strip()
        and not _TOO_DEEP.search(text)
    ):
        with suppress(ValueError, RecursionError):
            return dumps(loads(text), indent=2, ensure_ascii=False)
    return text


def _scalar(value: Any) -> str:
    plain = isinstance(value, str) and _PLAIN.fullmatch(value) and value.lower() not in _WORDS
    return str(value) if plain else dumps(value, ensure_ascii=False)

"""Flux's `${variable}` syntax. It looks like a shell's, and differs in its details."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase

from bot.errors import LimitError
from rules.model.manifest import VOLATILE

MOST_NESTING = 20
MOST_CHARACTERS = 4_000_000
_START = re.compile(r"\$\$|\$\{")
_HEAD = re.compile(r"#(\w+)(?=\})|(\w+)(:[-=?+]|=|:|\^\^?|,,?|##?|%%?|/[/#%]?|(?=\}))")
_DEFAULTS = (":-", ":=", ":?", ":+", "=")
_CASES: dict[str, Callable[[str], str]] = {
    "^": lambda value: value[:1].upper() + value[1:],
    "^^": str.upper,
    ",": lambda value: value[:1].lower() + value[1:],
    ",,": str.lower,
}
# The value of a variable, which is empty if it is not set.
Lookup = Callable[[str], str]


class SubstitutionError(Exception):
    pass


def substitute(text: str, lookup: Lookup) -> str:
    pieces, position, size = [], 0, 0
    while found := _START.search(text, position):
        pieces.append(text[position : found.start()])
        value, position = ("$", found.end()) if found[0] == "$$" else _expand(text, found.end(), lookup, 0)
        pieces.append(value)
        _bound(size := size + len(value))
    return "".join([*pieces, text[position:]])


def _expand(text: str, position: int, lookup: Lookup, depth: int) -> tuple[str, int]:
    """From just after `${` to just after its `}`."""
    if not (head := _HEAD.match(text, position)) or depth > MOST_NESTING:
        raise SubstitutionError
    operator = head[3] or ""
    separator = "/" if operator.startswith("/") else ":" if operator == ":" else ""
    arguments, position = [""], head.end()
    while position < len(text):
        first = len(arguments) == 1
        if text.startswith("${", position):
            value, position = _expand(text, position + 2, lookup, depth + 1)
            arguments[-1] += value
            _bound(len(arguments[-1]))
            continue
        if separator == "/" and text[position : position + 2] in ("\\/", "\\\\", "$$"):
            arguments[-1] += text[position := position + 1]
        elif first and text[position] == separator:
            arguments.append("")
        elif text[position] == "}" and not (first and separator == "/"):
            value = lookup(head[1] or head[2])
            if value == VOLATILE:
                return VOLATILE, position + 1
            return str(len(value)) if head[1] else _apply(operator, value, *arguments), position + 1
        else:
            arguments[-1] += text[position]
        position += 1
    raise SubstitutionError


def _apply(operator: str, value: str, first: str, second: str | None = None) -> str:
    if operator in _DEFAULTS:
        return value or first
    if operator in _CASES:
        if first:
            raise SubstitutionError
        return _CASES[operator](value)
    if operator.startswith("/"):
        return _replaced(operator, value, first, second or "")
    if operator == ":":
        if not all(re.fullmatch(r"[-+]?[0-9]{1,9}", each) for each in (first, second or "0")):
            return value
        return value[int(first) :][: int(second) if second else None]
    return _trimmed(operator, value, first) if operator else value


def _replaced(operator: str, value: str, old: str, new: str) -> str:
    if operator == "/#":
        return new + value.removeprefix(old) if new and value.startswith(old) else value
    if operator == "/%":
        return value.removesuffix(old) + new if new and value.endswith(old) else value
    _bound(value.count(old) * len(new))
    return value.replace(old, new, -1 if operator == "//" else 1)


def _trimmed(operator: str, value: str, pattern: str) -> str:
    _bound(len(value) ** 2)
    lengths = range(len(value), 0, -1) if len(operator) == 2 else range(1, len(value) + 1)
    for length in lengths:
        part, rest = (
            (value[:length], value[length:]) if "#" in operator else (value[-length:], value[:-length])
        )
        if fnmatchcase(part, pattern):
            return rest
    return value


def _bound(size: int) -> None:
    if size > MOST_CHARACTERS:
        raise LimitError(f"its variables expand to over {MOST_CHARACTERS:,} characters")

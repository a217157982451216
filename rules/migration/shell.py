"""Reads a shell script as far as rules need to."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_ASSIGNMENT = re.compile(
    r"""\s*(?:export |readonly |local )?(\w+)=["']?(?:\$\{\w+:-)?([\w./-]+)\}?["']?\s*$"""
)
_VARIABLE = re.compile(r"\$(?:\{(\w+)\}|(\w+))")
_COMMENT = re.compile(r"(?:^|\s)#(?:\s.*|[^\"']*)$|^\s*#.*")


class Line(NamedTuple):
    number: int
    text: str


def logical_lines(script: str) -> Iterator[Line]:
    """Lines with continuations joined, comments dropped, and variables that hold a constant filled in."""
    constants: dict[str, str] = {}
    parts: list[str] = []
    for number, physical in enumerate(script.splitlines(), 1):
        physical = _COMMENT.sub("", physical)
        parts.append(physical.removesuffix("\\"))
        if physical.endswith("\\"):
            continue
        text = _VARIABLE.sub(lambda use: constants.get(use[1] or use[2], use[0]), " ".join(parts))
        if assigned := _ASSIGNMENT.match(text):
            constants[assigned[1]] = assigned[2]
        if text.strip():
            yield Line(number - len(parts) + 1, text)
        parts = []

"""Pieces of sentences. In a message, text between backticks is quoted from the repository."""

from collections.abc import Iterable

MOST_NAMES = 40
LONGEST_QUOTE = 600


def quote(value: object) -> str:
    flat = " ".join(str(value).replace("`", "'").split())
    return f"`{flat[:LONGEST_QUOTE]}…`" if len(flat) > LONGEST_QUOTE else f"`{flat or ' '}`"


def listing(values: Iterable[object], most: int = MOST_NAMES) -> str:
    """`a`, `b` and `c`."""
    names = [quote(value) for value in values]
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} more"]
    return " and ".join([", ".join(names[:-1]), names[-1]]) if len(names) > 1 else "".join(names)


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"

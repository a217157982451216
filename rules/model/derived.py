"""Lets rules share what they work out from one preset, change, render or object."""

from collections.abc import Callable
from functools import partial
from typing import Self, TypeVar

S = TypeVar("S")
T = TypeVar("T")


def _derived(make: Callable[[S], T], subject: S) -> T:
    results: dict[object, T] = subject.__dict__.setdefault("_derived", {})
    if make not in results:
        results[make] = make(subject)
    return results[make]


class Derives:
    def derived(self, make: Callable[[Self], T]) -> T:
        """What `make` gives for this object, made once and dropped with it."""
        return _derived(make, self)


def kept(make: Callable[[S], T]) -> Callable[[S], T]:
    """The same, as a function. On a Render it serves every preset, option and side that has it."""
    return partial(_derived, make)

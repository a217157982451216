"""Lets rules share what they work out from one preset, change, render or object."""

from collections.abc import Callable
from functools import cached_property, wraps
from typing import Self, TypeVar, cast

S = TypeVar("S")
T = TypeVar("T")


class Derives:
    def derived(self, make: Callable[[Self], T]) -> T:
        """What `make` gives for this object, made once and dropped with it."""
        if make not in self._derived:
            self._derived[make] = make(self)
        return cast(T, self._derived[make])

    @cached_property
    def _derived(self) -> dict[object, object]:
        return {}


def kept(make: Callable[[S], T]) -> Callable[[S], T]:
    """Keeps the result on the argument, such as a Render, which presets, options and sides all share."""
    name = f"{make.__module__}.{make.__qualname__}"

    @wraps(make)
    def once(subject: S) -> T:
        results: dict[str, T] = subject.__dict__
        if name not in results:
            results[name] = make(subject)
        return results[name]

    return once

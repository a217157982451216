"""Lets rules share what they work out from one preset or one change."""

from collections.abc import Callable
from functools import cached_property
from typing import Self, TypeVar, cast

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

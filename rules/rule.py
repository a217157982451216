"""What a rule is: an id, a docstring that becomes its page, and a generator of problems."""

import sys
from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from rules.model.change import Change
from rules.model.location import Location
from rules.model.platform import Platform
from rules.model.preset import Preset
from rules.model.release import Release, ReleaseKey


class Level(IntEnum):
    NOTE = 1
    WARNING = 2
    ERROR = 3

    def __str__(self) -> str:
        return self.name.lower()


class Victims(NamedTuple):
    """What one cause hurts. The engine joins them across presets and ends the message with them."""

    # Leads the list, as in "It blocks".
    lead: str
    names: tuple[str, ...]
    # The most that one more victim of an old cause can be.
    one_more: Level = Level.WARNING


class Patch(NamedTuple):
    """A fix that sets one key of a YAML file, or adds an item to the list there."""

    # Its pointer ends with the key, which need not exist yet.
    location: Location
    value: str | int
    append: bool = False


class Remedy(NamedTuple):
    advice: str
    edit: str = ""
    patch: Patch | None = None


class Problem(Struct, frozen=True, kw_only=True):
    # Names the cause. It must survive moved lines and rebases, and not depend on the preset.
    key: tuple[object, ...]
    level: Level
    message: str
    # A remedy that takes a search is worked out only for a problem that is reported.
    help: str | Callable[[], Remedy]
    location: Location | None
    # Lines to paste, where the fix can be computed.
    edit: str = ""
    patch: Patch | None = None
    victims: Victims | None = None
    # The releases whose output is the evidence.
    releases: tuple[ReleaseKey, ...] = ()
    preset: Preset | None = None

    def lowered(self) -> "Problem":
        return replace(self, level=Level(max(self.level - 1, Level.NOTE)))


class Side(NamedTuple):
    """The platform to judge, and the change that it is one end of, if any."""

    platform: Platform
    change: Change | None = None

    @property
    def is_base(self) -> bool:
        return self.change is not None and self.platform is not self.change.head

    @property
    def other(self) -> Platform | None:
        if self.change is None:
            return None
        return self.change.head if self.is_base else self.change.base


# What a release has that the verdict on another one can depend on.
Offer = Callable[[Release], object]


class Rule(Struct, frozen=True):
    id: str
    page: str
    check: Callable[[Side], Iterable[Problem]]
    # Set where it judges each of `Preset.judged` by itself. See `rules.focus`.
    offer: Offer | None = None


def _rule(
    rule_id: str,
    source: Callable[..., object],
    check: Callable[[Side], Iterable[Problem]],
    offer: Offer | None = None,
) -> Rule:
    return Rule(rule_id, sys.modules[source.__module__].__doc__ or "", check, offer)


def side_rule(
    rule_id: str, offer: Offer | None = None
) -> Callable[[Callable[[Side], Iterable[Problem]]], Rule]:
    """A rule that runs on both sides, and sees a whole platform at once."""
    return lambda check: _rule(rule_id, check, check, offer)


def preset_rule(
    rule_id: str, offer: Offer | None = None
) -> Callable[[Callable[[Preset], Iterable[Problem]]], Rule]:
    """A rule that runs on both sides, once for each preset."""

    def decorate(check: Callable[[Preset], Iterable[Problem]]) -> Rule:
        def each_preset(side: Side) -> Iterator[Problem]:
            for preset in side.platform.presets.values():
                yield from (replace(problem, preset=preset) for problem in check(preset))

        return _rule(rule_id, check, each_preset, offer)

    return decorate


def change_rule(rule_id: str) -> Callable[[Callable[[Change], Iterable[Problem]]], Rule]:
    """A rule about the change itself. All that it finds is new."""

    def decorate(check: Callable[[Change], Iterable[Problem]]) -> Rule:
        return _rule(
            rule_id, check, lambda side: check(side.change) if side.change and not side.is_base else ()
        )

    return decorate

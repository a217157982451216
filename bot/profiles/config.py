"""Reads `.cozybot.yaml`, and says exactly where it is wrong."""

from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import Annotated, Any, Literal, get_args, get_origin

import msgspec
from msgspec.structs import fields

from bot.errors import CozybotError
from bot.pointers import yaml_line
from bot.yaml11 import YamlError, documents, load_values, merge
from rules.model.location import Pointer, dotted
from rules.model.profile import Profile
from rules.model.profile.section import Section
from rules.words import listing, quote

CONFIG_FILE = ".cozybot.yaml"
Fault = tuple[Pointer, str]


class ConfigError(CozybotError):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"{CONFIG_FILE}, line {line}: {problem}")
        self.line, self.problem = line, problem


def configured(defaults: dict[str, Any], config: bytes) -> Profile:
    try:
        repeated = [pointer for document in documents(config) for pointer in document.duplicate_keys]
        settings = merge(defaults, load_values(config))
    except YamlError as error:
        # As Python writes it, which shows a tab or a no-break space.
        written = repr(b"".join(config.splitlines()[error.line - 1 : error.line]).decode(errors="replace"))
        problem = f"it cannot be read as YAML at {quote(written)}: {quote(error.problem)}."
        raise ConfigError(error.line, problem) from None
    twice = ((pointer, f"{quote(dotted(pointer))} is set twice.") for pointer in repeated)
    _refuse(config, twice)
    _refuse(config, _misfits(settings, Profile, ()))
    profile = msgspec.convert(settings, Profile)
    _refuse(config, _unknown_rules(profile))
    return profile


def _refuse(config: bytes, faults: Iterable[Fault]) -> None:
    for pointer, problem in faults:
        raise ConfigError(yaml_line(config, pointer) or 1, problem)


def _misfits(value: Any, expected: Any, pointer: Pointer) -> Iterator[Fault]:
    """Innermost first. msgspec's own message leaves out the keys of a mapping, and so the line."""
    try:
        msgspec.convert(value, expected)
        return
    except msgspec.ValidationError as error:
        message = str(error)
    expected = get_args(expected)[0] if get_origin(expected) is Annotated else expected
    origin, arguments = get_origin(expected), get_args(expected)
    if _is_section(expected) and isinstance(value, dict):
        types = {field.encode_name: field.type for field in fields(expected)}
        yield from (_unknown_key((*pointer, key), types) for key in value if key not in types)
        for key in filter(types.__contains__, value):
            yield from _misfits(value[key], types[key], (*pointer, key))
    elif origin is dict and isinstance(value, dict):
        for key, item in value.items():
            yield from _misfits(item, arguments[1], (*pointer, key))
    elif origin is tuple and isinstance(value, list):
        for index, item in enumerate(value):
            yield from _misfits(item, arguments[0], (*pointer, index))
    elif origin is Literal:
        yield pointer, f"{quote(dotted(pointer))} must be one of {listing(arguments)}."
    yield pointer, f"{quote(dotted(pointer))}: {message[0].lower()}{message[1:]}."


def _unknown_key(pointer: Pointer, siblings: Iterable[str]) -> Fault:
    key = str(pointer[-1])
    # A key that is spelt well may only be indented wrongly.
    paths = {str(each[-1]): dotted(each) for each in _settings(Profile, ())} | {
        each: each for each in siblings
    }
    close = (
        [key] if key in paths else get_close_matches(key, siblings, n=1) or get_close_matches(key, paths, n=1)
    )
    hint = f"Did you mean {quote(paths[close[0]])}?" if close else f"Here there is {listing(siblings)}."
    return pointer, f"there is no setting {quote(dotted(pointer))}. {hint}"


def _settings(section: Any, pointer: Pointer) -> Iterator[Pointer]:
    for field in fields(section):
        yield (inner := (*pointer, field.encode_name))
        if _is_section(field.type):
            yield from _settings(field.type, inner)


def _is_section(expected: Any) -> bool:
    return isinstance(expected, type) and issubclass(expected, Section)


def _unknown_rules(profile: Profile) -> Iterator[Fault]:
    named: dict[Pointer, str] = {("review", "levels", pattern): pattern for pattern in profile.review.levels}
    named |= {("review", "ignore", i, "rule"): each.rule for i, each in enumerate(profile.review.ignore)}
    if not named:
        return
    # Only now, since a check loads the rules while it waits for other things.
    from rules.catalog import RULES

    ids = [rule.id for rule in RULES]
    for pointer, pattern in named.items():
        if not any(fnmatchcase(each, pattern) for each in ids):
            families = [f"{each.partition('/')[0]}/*" for each in ids]
            nearest = get_close_matches(pattern, [*ids, *families], n=1, cutoff=0)[0]
            yield pointer, f"there is no rule {quote(pattern)}. Did you mean {quote(nearest)}?"

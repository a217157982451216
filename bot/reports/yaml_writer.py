"""Writes decoded JSON as YAML. `yaml.dump` spends most of its time working out each scalar's form anew."""

import re
from functools import lru_cache
from io import StringIO
from typing import Any

import yaml

_BEGIN = yaml.StreamStartEvent(), yaml.DocumentStartEvent()
_END = yaml.DocumentEndEvent(), yaml.StreamEndEvent()
_MAPPING = yaml.MappingStartEvent(None, None, True), yaml.MappingEndEvent()
_SEQUENCE = yaml.SequenceStartEvent(None, None, True), yaml.SequenceEndEvent()


class _Dumper(yaml.SafeDumper):
    """Also quotes the strings that Go reads as booleans or numbers and PyYAML does not."""


_Dumper.add_implicit_resolver("tag:yaml.org,2002:bool", re.compile(r"[yYnN]$"), list("yYnN"))
_Dumper.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"[-+]?[\d.][\d._]*([eE][-+]?\d+)?$|0o\d+$"), list("+-.0123456789")
)
_DUMPER: Any = _Dumper(StringIO())


def as_yaml(value: object) -> str:
    events: list[yaml.Event] = [*_BEGIN]
    _add(value, events)
    return str(yaml.emit([*events, *_END], Dumper=yaml.CSafeDumper, width=2**20))


def _add(value: Any, events: list[yaml.Event]) -> None:
    if isinstance(value, dict):
        events.append(_MAPPING[0])
        for key, item in value.items():
            events.append(_scalar(key))
            _add(item, events)
        events.append(_MAPPING[1])
    elif isinstance(value, list):
        events.append(_SEQUENCE[0])
        for item in value:
            _add(item, events)
        events.append(_SEQUENCE[1])
    else:
        events.append(_scalar(value))


@lru_cache(maxsize=2**16, typed=True)
def _scalar(value: str | float | None) -> yaml.ScalarEvent:
    node = _DUMPER.represent_data(value)
    reads_back = _DUMPER.resolve(yaml.ScalarNode, node.value, (True, False)) == node.tag
    return yaml.ScalarEvent(None, node.tag, (reads_back, isinstance(value, str)), node.value)

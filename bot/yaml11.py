"""Reads YAML as Helm and Kubernetes do, from libyaml's events.

PyYAML's own loaders differ from Go's on scalars (`y`, `=`, `12:30`, dates), hide duplicate keys, and
have no bound on depth or aliases.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml
from msgspec import Struct

from rules.model.location import Pointer

MOST_DEPTH = 200
MOST_NODES = 2_000_000
MOST_VALUES_DOCUMENTS = 100
MOST_ALIASED_BYTES = 20_000_000

_WORDS: dict[str, bool | None] = {
    spelling: value
    for value, words in {True: "y yes on true", False: "n no off false", None: "~ null "}.items()
    for word in words.split(" ")
    for spelling in (word, word.title(), word.upper())
}
_INTEGER = re.compile(r"[-+]?(0[xX][0-9a-fA-F]{1,16}|0[bB][01]{1,64}|0[oO]?[0-7]{1,22}|0|[1-9][0-9]{0,18})")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]{1,99}(\.[0-9]*)?)([eE][-+]?[0-9]{1,2})?")
_NUMBER_STARTS = "0123456789+-."
_TEXT_TAGS = None, "!", "tag:yaml.org,2002:str"
_NO_KEY: Any = object()


class YamlError(ValueError):
    def __init__(self, problem: str, line: int) -> None:
        super().__init__(f"line {line}: {problem}")
        self.problem, self.line = problem, line


class Document(NamedTuple):
    value: Any
    duplicate_keys: tuple[Pointer, ...]


def documents(text: bytes | str) -> Iterator[Document]:
    parser = yaml.CBaseLoader(text)
    try:
        yield from _Builder().documents(iter(parser.get_event, None))
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise YamlError(str(error.problem), line) from None
    except yaml.YAMLError as error:
        raise YamlError(str(error).partition("\n")[0], 1) from None
    finally:
        parser.dispose()


def load_values(text: bytes | str) -> dict[str, Any]:
    """A values file. Its documents are merged, as Helm merges them."""
    values: dict[str, Any] = {}
    for count, (document, _) in enumerate(documents(text)):
        # Each merge copies what came before.
        if count == MOST_VALUES_DOCUMENTS:
            raise YamlError(f"it has over {MOST_VALUES_DOCUMENTS} documents", 1)
        if not isinstance(document, dict | None):
            raise YamlError("expected a mapping at the top", 1)
        values = merge(values, document or {})
    return values


def merge(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    """Mappings merge key by key, and anything else is replaced."""
    merged = dict(base)
    for key, value in over.items():
        both = isinstance(value, dict) and isinstance(base.get(key), dict)
        merged[key] = merge(base[key], value) if both else value
    return merged


def nested(dotted_key: str, value: Any) -> dict[str, Any]:
    """`a.b` and 1 give `{a: {b: 1}}`. A backslash keeps a dot in the key."""
    for key in reversed(re.split(r"(?<!\\)\.", dotted_key)):
        value = {key.replace("\\.", "."): value}
    return dict(value)


def _typed(text: str) -> Any:
    if text in _WORDS:
        return _WORDS[text]
    digits = text.replace("_", "")
    if _INTEGER.fullmatch(digits):
        return int(digits, 8 if re.match(r"[-+]?0[0-7]", digits) else 0)
    if _FLOAT.fullmatch(digits):
        number = float(digits)
        return int(number) if number.is_integer() else number
    return text


class _Open(Struct):
    """A mapping or a list that has not ended yet."""

    value: Any
    anchor: str | None = None
    size_at_start: int = 0
    key: Any = _NO_KEY
    # Keys that were written, as opposed to merged in. Only kept once a `<<` is seen.
    written: set[str] | None = None


class _Builder(Struct):
    stack: list[_Open] = []
    anchors: dict[str, tuple[Any, int, int]] = {}
    duplicates: list[Pointer] = []
    aliased: int = 0
    deepest: int = 0
    nodes: int = 0

    def documents(self, events: Iterator[Any]) -> Iterator[Document]:
        for event in events:
            kind = type(event)
            if kind is yaml.ScalarEvent:
                # Two events in three. A call for them would add a tenth to the time.
                value = text = event.value
                might_be_typed = text in _WORDS or text[0] in _NUMBER_STARTS
                if might_be_typed and (event.implicit[0] or event.tag not in _TEXT_TAGS):
                    value = _typed(text)
                if event.anchor:
                    self.anchors[event.anchor] = value, len(text) + 1, 0
                self._add(value, event)
            elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                self._descend(len(self.stack) + 1, event)
                value = {} if kind is yaml.MappingStartEvent else []
                self.stack.append(_Open(value, event.anchor, event.start_mark.index + self.aliased))
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                self._close(event)
            elif kind is yaml.AliasEvent:
                self._alias(event)
            elif kind is yaml.DocumentStartEvent:
                self.stack, self.anchors, self.duplicates, self.deepest = [_Open([])], {}, [], 0
            elif kind is yaml.DocumentEndEvent:
                yield Document(self.stack[0].value[0], tuple(self.duplicates))

    def _close(self, event: Any) -> None:
        done = self.stack.pop()
        if done.anchor:
            size = event.end_mark.index + self.aliased - done.size_at_start
            self.anchors[done.anchor] = done.value, size, self.deepest - len(self.stack)
        self._add(done.value, event)

    def _alias(self, event: Any) -> None:
        if event.anchor not in self.anchors:
            raise YamlError(f"unknown anchor {event.anchor}", event.start_mark.line + 1)
        value, size, height = self.anchors[event.anchor]
        self._descend(len(self.stack) + height, event)
        self.aliased += size
        if self.aliased > MOST_ALIASED_BYTES:
            raise YamlError(f"aliases expand to over {MOST_ALIASED_BYTES:,} bytes", event.start_mark.line + 1)
        self._add(value, event)

    def _descend(self, depth: int, event: Any) -> None:
        if depth > self.deepest:
            self.deepest = depth
            if depth > MOST_DEPTH:
                raise YamlError(f"nested over {MOST_DEPTH} deep", event.start_mark.line + 1)

    def _add(self, value: Any, event: Any) -> None:
        self.nodes += 1
        if self.nodes > MOST_NODES:
            raise YamlError(f"it has over {MOST_NODES:,} keys and values", event.start_mark.line + 1)
        top = self.stack[-1]
        if type(top.value) is list:
            top.value.append(value)
        elif top.key is _NO_KEY:
            top.key = value if type(value) is str else _key(value, event)
        elif top.key == "<<":
            self._merge(top, value, event)
        else:
            if top.key in (top.value if top.written is None else top.written):
                self.duplicates.append(self._pointer())
            if top.written is not None:
                top.written.add(top.key)
            top.value[top.key] = value
            top.key = _NO_KEY

    def _merge(self, top: _Open, value: Any, event: Any) -> None:
        top.written = set(top.value) if top.written is None else top.written
        for mapping in reversed(value) if isinstance(value, list) else [value]:
            if not isinstance(mapping, dict):
                raise YamlError("<< needs a mapping", event.start_mark.line + 1)
            top.value.update(mapping)
        top.key = _NO_KEY

    def _pointer(self) -> Pointer:
        return tuple(
            len(each.value) if type(each.value) is list else str(each.key) for each in self.stack[1:]
        )


def _key(value: Any, event: Any) -> str:
    if isinstance(value, dict | list):
        raise YamlError("a mapping or a list is used as a key", event.start_mark.line + 1)
    if value is None or (type(value) is int and value >= 2**63):
        raise YamlError("null or a huge number is used as a key", event.start_mark.line + 1)
    return str(value).lower()

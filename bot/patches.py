"""Turns a fix of one YAML key into the replacement of one line, which is what GitHub can suggest."""

import re
from collections.abc import Callable, Iterator
from copy import deepcopy
from json import dumps
from typing import Any, NamedTuple

import yaml

from bot.yaml11 import YamlError, documents
from rules.model.location import Pointer
from rules.model.manifest import dig
from rules.rule import Patch

# Each attempt parses the file again.
MOST_ATTEMPTS = 8


class Replacement(NamedTuple):
    line: int
    text: str


def replacement(source: str, patch: Patch, rank: Callable[[int], Any] = lambda _: 0) -> Replacement | None:
    """Of the lines at which the fix can be written, one that ranks lowest. None unless it is sure to work."""
    before = _parsed(source)
    subject = patch.location.subject
    fitting = (i for i, each in enumerate(before) if subject in (None, _subject(each)))
    if (index := next(fitting, None)) is None:
        return None
    reached, missing = _followed(before[index], patch.location.pointer)
    old = dig(before[index], *reached)
    new: Any = [patch.value] if patch.append else patch.value
    for key in reversed(missing):
        new = {key: new}
    if not all(isinstance(key, str) for key in missing) or not _takes(old, new):
        return None
    lines = source.split("\n")
    node = _node_at(list(yaml.compose_all(source, yaml.CBaseLoader))[index], reached)
    attempts = sorted(_attempts(lines, node, new) if node else (), key=lambda each: rank(each.line))
    for attempt in attempts[:MOST_ATTEMPTS]:
        after = _parsed("\n".join([*lines[: attempt.line - 1], attempt.text, *lines[attempt.line :]]))
        if after in (_with(before, (index, *reached), each) for each in _outcomes(old, new)):
            return attempt
    return None


def _parsed(source: str) -> list[Any]:
    try:
        return [document.value for document in documents(source)]
    except YamlError:
        return []


def _subject(document: Any) -> tuple[object, object]:
    return dig(document, "kind"), dig(document, "metadata", "name")


def _followed(value: Any, pointer: Pointer) -> tuple[Pointer, Pointer]:
    """The steps that exist, with list items by their index, and the rest."""
    reached: list[str | int] = []
    for step in pointer:
        if isinstance(value, list):
            found: list[str | int] = [
                i for i, each in enumerate(value) if step in (i, each, dig(each, "name"))
            ]
        else:
            found = [step] if isinstance(value, dict) and step in value else []
        if not found:
            break
        reached.append(found[-1])
        value = value[found[-1]]
    return tuple(reached), pointer[len(reached) :]


def _takes(old: Any, new: Any) -> bool:
    """Whether `new` can be added to `old`, or stand in its place, and changes something."""
    if isinstance(new, list) and isinstance(old, list):
        return new[0] not in old
    if isinstance(new, dict | list):
        return old is None or type(old) is type(new)
    return not isinstance(old, dict | list) and old != new


def _outcomes(old: Any, new: Any) -> list[Any]:
    if isinstance(old, list):
        return [old[:at] + new + old[at:] for at in range(len(old) + 1)]
    return [old | new if isinstance(old, dict) else new]


def _with(whole: Any, pointer: Pointer, value: Any) -> Any:
    whole = deepcopy(whole)
    dig(whole, *pointer[:-1])[pointer[-1]] = value
    return whole


def _node_at(node: Any, pointer: Pointer) -> Any:
    """None where a key comes from a merged mapping."""
    for step in pointer:
        children = {key.value: item for key, item in node.value} if isinstance(step, str) else None
        if (node := node.value[step] if children is None else children.get(step)) is None:
            break
    return node


def _attempts(lines: list[str], node: Any, new: Any) -> Iterator[Replacement]:
    start, end = node.start_mark, node.end_mark
    # libyaml also breaks lines at characters that git does not.
    if end.line > len(lines) or start.line >= len(lines):
        return
    line = lines[start.line]
    if isinstance(node, yaml.ScalarNode):
        written = f"{line[: start.column].rstrip()} {_flow(new)}{line[end.column :]}"
        yield Replacement(start.line + 1, written)
    elif node.flow_style:
        cut = start.column + 1 if not node.value or start.line != end.line else end.column - 1
        added = _flow(new)[1:-1]
        added = added if not node.value else f"{added}," if start.line != end.line else f", {added}"
        yield Replacement(start.line + 1, line[:cut].rstrip() + added + line[cut:])
    else:
        added = "\n".join(" " * start.column + each for each in _block(new))
        entries = node.value if isinstance(node, yaml.MappingNode) else [(each, each) for each in node.value]
        after = [_last_line(item) for _, item in reversed(entries)]
        yield from (Replacement(at + 1, f"{lines[at]}\n{added}") for at in after if at < len(lines))
        before = [key.start_mark.line for key, _ in entries]
        yield from (Replacement(at + 1, f"{added}\n{lines[at]}") for at in before if at < len(lines))


def _last_line(node: Any) -> int:
    """A block's own end is where the next thing starts, past any comments."""
    while not isinstance(node, yaml.ScalarNode) and not node.flow_style:
        node = node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1]
    return int(node.end_mark.line - (node.end_mark.column == 0))


def _block(value: Any) -> list[str]:
    if isinstance(value, list):
        return [f"- {_flow(value[0])}"]
    ((key, item),) = value.items()
    if isinstance(item, dict | list):
        return [f"{_flow(key)}:", *("  " * isinstance(item, dict) + line for line in _block(item))]
    return [f"{_flow(key)}: {_flow(item)}"]


def _flow(value: Any) -> str:
    if isinstance(value, list):
        return f"[{_flow(value[0])}]"
    if isinstance(value, dict):
        return "{" + "".join(f"{_flow(key)}: {_flow(item)}" for key, item in value.items()) + "}"
    plain = isinstance(value, str) and re.fullmatch(r"\w[\w./-]*", value) and _parsed(value) == [value]
    return value if plain else dumps(value)

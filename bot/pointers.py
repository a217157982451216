"""Finds the line that a pointer stands for."""

import glob
import re
from fnmatch import fnmatchcase

import yaml

from bot.yaml11 import YamlError, documents
from rules.model.location import Pointer

_LONGEST_LINE = 1000
_LINES_FROM_KIND_TO_NAME = 50


def yaml_line(source: bytes, pointer: Pointer, subject: tuple[str, str] | None = None) -> int | None:
    """The deepest step that the file has. None if it is not plain YAML, or lacks the subject."""
    try:
        # Composing recurses, so the bounded reader goes first.
        list(documents(source))
        roots = list(yaml.compose_all(source, yaml.CBaseLoader))
    except (YamlError, yaml.YAMLError):
        return None
    for node in roots:
        if subject in (None, (_scalar(node, "kind"), _scalar(node, "metadata", "name"))):
            return _descend(node, pointer or ("metadata", "name"))[0].start_mark.line + 1
    return None


def template_line(source: bytes, pointer: Pointer, subject: tuple[str, str] | None = None) -> int | None:
    """The same for a template, by looking for each key below the one before. The last that is found wins."""
    written = source.decode("utf-8-sig", errors="replace").split("\n")
    lines = ["" if line.lstrip().startswith("#") else line[:_LONGEST_LINE] for line in written]
    start = _start(lines, subject) if subject else None
    found = start
    for step in (step for step in pointer if isinstance(step, str)):
        word = re.escape(step)
        pattern = re.compile(
            rf"""^[\s-]*["']?{word}["']?(:|\s*$)|[\[,{{] *{word}[:,\]]|name: *["']?{word}["']?\s*$"""
        )
        for index in range(0 if found is None else found + 1, len(lines)):
            if start is not None and lines[index].startswith("---"):
                break
            if pattern.search(lines[index]):
                found = index
                break
    return None if found is None else found + 1


def _start(lines: list[str], subject: tuple[str, str]) -> int | None:
    """The `kind` line of the document that best fits the name, or else a line that has the name."""
    kind, name = subject
    kinds = [
        index for index, line in enumerate(lines) if re.match(rf"""kind: *["']?{re.escape(kind)}\b""", line)
    ]

    def fit(index: int) -> int:
        below = lines[index : index + _LINES_FROM_KIND_TO_NAME]
        written = next((line for line in below if re.match(r" +name:", line)), "").partition(":")[2]
        literals = re.split(r"\{\{.*?\}\}", written.strip().strip("\"'"))
        return sum(map(len, literals)) if fnmatchcase(name, "*".join(map(glob.escape, literals))) else -1

    named = re.compile(rf"(?<![\w.-]){re.escape(name)}(?![\w.-])")
    return (
        max(kinds, key=fit)
        if kinds
        else next((i for i, line in enumerate(lines) if named.search(line)), None)
    )


def _descend(node: yaml.Node, pointer: Pointer) -> tuple[yaml.Node, yaml.Node | None]:
    """The last key or item that was reached, and the value at the whole pointer if there is one."""
    reached = node
    for step in pointer:
        if isinstance(node, yaml.MappingNode):
            matches = [(key, value) for key, value in node.value if key.value == step]
        elif isinstance(node, yaml.SequenceNode):
            matches = [
                (item, item)
                for i, item in enumerate(node.value)
                if step in (i, item.value, _scalar(item, "name"))
            ]
        else:
            matches = []
        if not matches:
            return reached, None
        reached, node = matches[-1]
    return reached, node


def _scalar(node: yaml.Node, *pointer: str) -> object:
    found = _descend(node, pointer)[1] if isinstance(node, yaml.MappingNode) else None
    return found and found.value

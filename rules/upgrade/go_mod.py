"""Reads the Kubernetes libraries in a `go.mod`."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rules.model.files import Files

# These are released together, as v0.N for Kubernetes 1.N. Others in k8s.io, such as utils, are not.
_IN_STEP = re.compile(r"v0\.([1-9]\d{1,2})\.")


class Requirement(NamedTuple):
    minor: int
    line: int
    indirect: bool


class Replacement(NamedTuple):
    target: str
    line: int

    @property
    def minor(self) -> int | None:
        return _minor(self.target.rpartition(" ")[2])


class GoMod:
    def __init__(self, source: str) -> None:
        self.required: dict[str, Requirement] = {}
        self.replaced: dict[str, Replacement] = {}
        for number, directive, words, comment in _entries(source):
            if not words[0].startswith("k8s.io/"):
                continue
            if directive == "require" and (minor := _minor(words[-1])):
                self.required[words[0]] = Requirement(minor, number, "indirect" in comment)
            # A replacement of one version lapses by itself when another is required.
            elif directive == "replace" and words[1:2] == ["=>"]:
                self.replaced[words[0]] = Replacement(" ".join(words[2:]), number)

    def built(self, name: str) -> int:
        """The minor that is compiled in: that of its replacement, where that shows one."""
        return (name in self.replaced and self.replaced[name].minor) or self.required[name].minor


def go_mod_paths(paths: Iterable[str]) -> list[str]:
    return sorted(path for path in paths if path.rpartition("/")[2] == "go.mod")


def read_go_mod(files: Files, path: str) -> GoMod:
    """One that is not there requires nothing."""
    return GoMod(files.texts([path]).get(path, ""))


def _minor(version: str) -> int | None:
    return int(found[1]) if (found := _IN_STEP.match(version)) else None


def _entries(source: str) -> Iterator[tuple[int, str, list[str], str]]:
    block = ""
    for number, line in enumerate(source.splitlines(), 1):
        code, _, comment = line.partition("//")
        words = code.replace("(", " ( ").split()
        if words[-1:] in (["("], [")"]):
            block = words[0] if words[-1] == "(" else ""
        elif len(words := [block, *words] if block else words) > 1:
            yield number, words[0], words[1:], comment

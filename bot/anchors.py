"""Finds where a finding stands in the head commit, and what to suggest there."""

import re
from collections.abc import Callable
from functools import cache, cached_property
from typing import NamedTuple

from bot.git.files import TreeFiles
from bot.git.repository import Repository
from bot.git.tree import Tree
from bot.locate import Locator
from bot.patches import replacement
from rules.report import Anchor, Finding
from rules.rule import Patch

# GitHub shows this many unchanged lines around a change, and takes comments on them.
CONTEXT = 3
_HUNK = re.compile(rb"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
# The user's settings must not change what counts as the diff.
_PLAIN = ("--no-ext-diff", "--no-textconv", "--no-color", "--inter-hunk-context=0", "--diff-algorithm=myers")


class Hunk(NamedTuple):
    old: range
    new: range


class Diff:
    """From another revision to the head, with renames followed."""

    def __init__(self, repository: Repository, other: str, head: str) -> None:
        self._repository, self._other, self._head = repository, other, head
        self.hunks = cache(self._hunks)
        # The other side's path for each file of the head that differs. None for a new file.
        self.sources: dict[str, str | None] = {}
        self.removed: set[str] = set()
        fields = iter(repository.run("diff-tree", "-r", "-z", "-M", "--name-status", other, head).fields)
        for status in fields:
            path = next(fields)
            if status == "D":
                self.removed.add(path)
            else:
                self.sources[next(fields) if status[0] == "R" else path] = None if status == "A" else path

    def shows(self, path: str, line: int) -> bool:
        if path not in self.sources:
            return False
        return self.sources[path] is None or any(line in hunk.new for hunk in self.hunks(path, CONTEXT))

    def follow(self, path: str, line: int) -> tuple[str, int] | None:
        """Where the head has a line of the other side."""
        target = next((new for new, old in self.sources.items() if old == path), None)
        if target is None:
            return None if path in self.removed else (path, line)
        hunks = self.hunks(target, 0)
        if any(line in hunk.old for hunk in hunks):
            return None
        return target, line + sum(len(hunk.new) - len(hunk.old) for hunk in hunks if hunk.old.start <= line)

    def _hunks(self, path: str, context: int) -> list[Hunk]:
        blobs = f"{self._other}:{self.sources[path]}", f"{self._head}:{path}"
        patch = self._repository.run("diff", *_PLAIN, f"--unified={context}", *blobs, "--").data
        return [Hunk(_span(*found[:2]), _span(*found[2:])) for found in _HUNK.findall(patch)]


def _span(start: bytes, length: bytes) -> range:
    """Git names an empty span by the line before it."""
    first = int(start) + (length == b"0")
    return range(first, first + int(length or 1))


class Anchors:
    """Runs git only once it is asked, since most checks have nothing to anchor."""

    def __init__(self, tip: Tree, merged: Tree, head: str) -> None:
        self._repository = merged.repository
        self._tip, self._merged, self._head = tip, merged, head
        self._locator = Locator(merged)
        # GitHub cannot apply two suggestions to one line.
        self._suggested: set[tuple[str, int]] = set()

    def of(self, finding: Finding) -> Anchor | None:
        """At the fix if the diff shows that, so that a click applies it. Otherwise at the cause."""
        location = finding.location
        cause = self._in_head(location.path, location.line) if location and location.line else None
        fix = finding.patch and self._fix(finding.patch, cause)
        if fix and (fix.in_diff or cause is None or fix[:2] == cause[:2]):
            self._suggested.add((fix.path, fix.line))
            return fix
        return cause

    def _in_head(self, path: str, line: int) -> Anchor | None:
        real = self._merged.resolve(path)
        found = self._from_merge.follow(real, line) if real and self._merged.is_file(real) else None
        return Anchor(*found, in_diff=self._pull.shows(*found)) if found else None

    def _fix(self, patch: Patch, cause: Anchor | None) -> Anchor | None:
        located = self._locator.locate(patch.location)
        near = self._in_head(located.path, located.line) if located and located.line else None
        if near is None or (source := self._files.texts([near.path]).get(near.path)) is None:
            return None
        if found := replacement(source, patch, self._ranking(near.path, cause)):
            return Anchor(near.path, found.line, self._pull.shows(near.path, found.line), found.text)
        return None

    def _ranking(self, path: str, cause: Anchor | None) -> Callable[[int], tuple[bool, ...]]:
        return lambda line: (
            not self._pull.shows(path, line),
            (path, line) in self._suggested,
            not cause or cause[:2] != (path, line),
        )

    @cached_property
    def _pull(self) -> Diff:
        return Diff(self._repository, self._repository.merge_base(self._tip.revision, self._head), self._head)

    @cached_property
    def _from_merge(self) -> Diff:
        return Diff(self._repository, self._merged.revision, self._head)

    @cached_property
    def _files(self) -> TreeFiles:
        same = self._merged.revision == self._head
        return TreeFiles(self._merged if same else Tree(self._repository, self._head))

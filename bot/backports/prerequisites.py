"""Finds the earlier changes whose absence from the target makes a pick conflict."""

import re
import signal
from typing import NamedTuple

from bot.backports.pick import Picked, Picker
from bot.backports.series import log
from bot.git.repository import Repository
from rules.model.backport import Commit

# Past these, the answer is no longer a short list that somebody would pick by hand.
MOST_PREREQUISITES = 8
MOST_ROUNDS = 4
MOST_FILES = 10

_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? ", re.MULTILINE)


class Prerequisites(NamedTuple):
    commits: tuple[Commit, ...] = ()
    # The pick of those and then the change, where it had no conflict.
    proof: Picked | None = None


def prerequisites(picker: Picker, failed: Picked) -> Prerequisites:
    """They may conflict in their turn, so what those need is added for a few rounds."""
    history = picker.repository.run(
        "rev-list", "--topo-order", f"{picker.target}..{picker.change.base}", "--"
    )
    age = {commit: index for index, commit in enumerate(history.text.split())}

    def oldest_first(commits: set[Commit]) -> tuple[Commit, ...]:
        return tuple(sorted(commits, key=lambda commit: -age[commit.id]))

    direct = needed = _lacking(picker, failed)
    for _ in range(MOST_ROUNDS):
        if not 0 < len(needed) <= MOST_PREREQUISITES:
            break
        attempt = picker.pick([*oldest_first(needed), *picker.change.commits])
        if attempt.conflicting is None:
            return Prerequisites(oldest_first(needed - set(attempt.empty)), attempt)
        if not (more := _lacking(picker, attempt) - needed):
            break
        needed = needed | more
    return Prerequisites(oldest_first(direct))


def _lacking(picker: Picker, failed: Picked) -> set[Commit]:
    """The base's changes to the conflicting lines, without those that were backported already."""
    commit, repository = failed.conflicting, picker.repository
    if commit is None or not commit.parents:
        return set()
    if not (fork := repository.run("merge-base", picker.change.base, commit.parents[0], allow=(1,)).text):
        return set()
    span = "--first-parent", f"{picker.target}..{fork}"
    touching: set[Commit] = set()
    for path, _ in failed.conflicts[:MOST_FILES]:
        theirs = _hunks(repository, fork, failed.tree, path)
        # Git also takes changes to neighbouring lines for a conflict.
        lines = [
            f"-L{max(start - 1, 1)},{end}:{path}"
            for start, end in _hunks(repository, fork, commit.id, path)
            if any(start <= their_end and their_start <= end for their_start, their_end in theirs)
        ]
        # A file that is binary, empty or not there has no lines to follow. On some ranges git aborts.
        followed = log(repository, *lines, *span, allow=(128, -signal.SIGABRT)) if lines else []
        touching.update(followed or log(repository, *span, "--", path))
    return {each for each in touching if not _backported(picker, each)}


def _backported(picker: Picker, commit: Commit) -> bool:
    brought = log(picker.repository, "--no-merges", f"{commit.id}^-", "--") if commit.parents[1:] else []
    return (
        picker.records([commit]) or picker.records(brought or [commit]) or bool(picker.pick([commit]).empty)
    )


def _hunks(repository: Repository, old: str, new: str, path: str) -> list[tuple[int, int]]:
    """The first line of each hunk in the old file, and the line after its last."""
    patch = repository.run("diff-tree", "--patch", "--unified=0", old, new, "--", path).text
    hunks = ((int(start), int(size or 1)) for start, size in _HUNK.findall(patch))
    # An insertion is numbered by the line before it.
    return [(start, start + size) if size else (start + 1, start + 1) for start, size in hunks]

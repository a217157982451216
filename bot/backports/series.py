"""The commits that a backport picks."""

from typing import NamedTuple

from bot.backports.branches import NoTargetError
from bot.git.repository import Repository
from rules.model.backport import Commit


class Series(NamedTuple):
    base: str
    head: str
    # Oldest first, without merges.
    commits: list[Commit]


def log(repository: Repository, *arguments: str, allow: tuple[int, ...] = ()) -> list[Commit]:
    options = "-z", "--no-patch", "--no-show-signature", "--no-follow", "--format=%H%n%P%n%s"
    rows = (row.split("\n", 2) for row in repository.run("log", *options, *arguments, allow=allow).fields)
    return [Commit(commit, tuple(parents.split()), subject) for commit, parents, subject in rows]


def series(repository: Repository, base: str, head: str) -> Series:
    if head != base and repository.is_ancestor(head, base):
        base = _before_the_merge(repository, base, head)
    commits = log(repository, "--reverse", "--date-order", "--no-merges", f"{base}..{head}", "--")
    if repository.shallow and not all(each.parents for each in commits):
        raise NoTargetError(f"Some commits of the change are cut off.{repository.shallow_hint}")
    return Series(base, head, commits)


def _before_the_merge(repository: Repository, base: str, head: str) -> str:
    """What the base was before it took the head, which is the merged branch or the merge itself."""
    later = log(repository, "--merges", "--ancestry-path", f"{head}..{base}", "--")
    merges = [each for each in later if head in each.parents[1:]]
    merges += [each for each in log(repository, "-1", head, "--") if len(each.parents) > 1]
    return merges[0].parents[0] if merges else base

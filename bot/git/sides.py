"""The two trees that a check compares."""

from typing import NamedTuple

from bot.git.repository import Repository
from bot.git.tree import Tree, trees


class Head(NamedTuple):
    commit: str
    # The work tree goes by the commit that it is on.
    name: str


class Sides(NamedTuple):
    head: Head
    # The base's tip. It is `old` unless the branches conflict, and then `old` is where they parted.
    tip: Tree
    old: Tree
    new: Tree
    conflicts: tuple[str, ...]


def head_at(repository: Repository, revision: str | None) -> Head:
    """None stands for the work tree."""
    if revision is None:
        return Head(repository.work_tree_commit(), repository.commit("HEAD"))
    return Head(commit := repository.commit(revision), commit)


def sides_of(repository: Repository, base_revision: str, head_revision: str | None) -> Sides:
    base = repository.commit(base_revision)
    head = head_at(repository, head_revision)
    fork = repository.merge_base(base, head.commit)
    merged, conflicts = (head.commit, {}) if fork == base else repository.merge(base, head.commit)
    tip, old, new = trees(repository, base, *((fork, head.commit) if conflicts else (base, merged)))
    return Sides(head, tip, old, new, tuple(conflicts))

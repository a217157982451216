"""`git cherry-pick`, without a work tree."""

import re
from collections.abc import Iterable
from functools import cache, cached_property
from typing import NamedTuple

from bot.backports.series import Series
from bot.git.repository import Merge, Repository
from rules.model.backport import Commit, Conflict


class Picked(NamedTuple):
    # The target's tree with the commits before any conflict.
    tree: str
    # Those that changed nothing, and were passed over.
    empty: tuple[Commit, ...] = ()
    conflicting: Commit | None = None
    conflicts: tuple[Conflict, ...] = ()


class Picker:
    """Picks onto one target."""

    def __init__(self, repository: Repository, target: str, change: Series) -> None:
        self.repository = repository
        self.target = target
        self.change = change
        self._tree = repository.tree(target)
        self._attributes = repository.run("cat-file", "blob", f"{target}:.gitattributes", allow=(128,)).data
        self._apply = cache(self._merge)

    def pick(self, commits: Iterable[Commit]) -> Picked:
        """Up to the first conflict. A merge commit brings what it changed in its first parent."""
        tree = self._tree
        empty: tuple[Commit, ...] = ()
        for commit in commits:
            merged = self._apply(tree, commit)
            if merged.conflicts:
                return Picked(tree, empty, commit, tuple(map(Conflict._make, merged.conflicts.items())))
            if merged.tree == tree:
                empty += (commit,)
            tree = merged.tree
        return Picked(tree, empty)

    def has_the_change(self) -> bool:
        """Commit by commit it may still conflict: a later commit can rewrite the lines of an earlier one."""
        base, head, commits = self.change
        fork, tree = self.repository.merge_base(base, head), self.repository.tree(head)
        if not commits or tree == self.repository.tree(fork):
            return False
        whole = Commit(self.repository.commit_tree(tree, fork), (fork,), "")
        return (
            self.records(commits)
            or self.repository.is_ancestor(head, self.target)
            or bool(self.pick([whole]).empty)
        )

    def records(self, commits: Iterable[Commit]) -> bool:
        """Whether the target's messages say that all were picked, however their conflicts were resolved."""
        return all(commit.id in self._recorded for commit in commits)

    @cached_property
    def _recorded(self) -> set[str]:
        messages = self.repository.run("rev-list", "--format=%B", f"{self.change.base}..{self.target}", "--")
        return set(re.findall(r"\(cherry picked from commit ([0-9a-f]+)\)", messages.text))

    def _merge(self, tree: str, commit: Commit) -> Merge:
        # Git 2.39 takes no merge base, so the target's tree is given the commit's own parent.
        ours = self.repository.commit_tree(tree, *commit.parents[:1])
        return self.repository.merge(ours, commit.id, self._attributes)

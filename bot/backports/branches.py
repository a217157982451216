"""Finds branches, whether they are local or only a remote's."""

from functools import cached_property
from typing import NamedTuple

from bot.errors import CozybotError
from bot.git.repository import Repository
from rules.model.profile.backports import BackportsProfile
from rules.words import count, quote

# Where several have a branch of one name, the first wins. Other remotes come last.
_PREFERRED = ("refs/heads/", "refs/remotes/upstream/", "refs/remotes/origin/", "refs/remotes/")


class Branch(NamedTuple):
    name: str
    commit: str


class NoTargetError(CozybotError):
    """A backport was asked for, and there is nothing to try it on."""


def branch_name(repository: Repository, revision: str) -> str | None:
    """`main` for `main` and for `origin/main`. None for a commit id or a tag."""
    options = "--verify", "-q", "--symbolic-full-name", "--end-of-options"
    ref = repository.run("rev-parse", *options, revision, allow=(1, 128)).text
    return _short(ref) if ref.startswith(_PREFERRED) else None


class Branches:
    def __init__(self, repository: Repository, profile: BackportsProfile) -> None:
        self._repository = repository
        self._profile = profile

    @cached_property
    def releases(self) -> list[Branch]:
        """Newest first."""
        versions = {
            version: each for name, each in self._all.items() if (version := self._profile.version(name))
        }
        return [versions[version] for version in sorted(versions, reverse=True)]

    def newer_than(self, version: tuple[int, int]) -> list[Branch]:
        """Oldest first, so the main branch is last."""
        later = [each for each in self.releases if (self._profile.version(each.name) or version) > version]
        main = self._all.get(self._profile.main_branch)
        return [*reversed(later), *([main] if main else [])]

    def named(self, revision: str) -> Branch:
        """Any revision will do. A commit id goes by the release branch whose tip it is, if there is one."""
        if revision in self._all:
            return self._all[revision]
        try:
            commit = self._repository.commit(revision)
        except CozybotError:
            raise NoTargetError(f"There is no branch or commit {quote(revision)}. {self._known}") from None
        tips = (each.name for each in self.releases if each.commit == commit)
        return Branch(branch_name(self._repository, revision) or next(tips, revision), commit)

    def labelled(self, label: str) -> Branch:
        target = self._profile.labels[label]
        if isinstance(target, str):
            return self.named(target)
        if target > len(self.releases):
            needs = count(target, "release line")
            raise NoTargetError(f"The label {quote(label)} needs at least {needs}. {self._known}")
        return self.releases[target - 1]

    def label_for(self, branch: Branch) -> str | None:
        names = branch.name, self.releases.index(branch) + 1
        return next((label for label, target in self._profile.labels.items() if target in names), None)

    @property
    def _known(self) -> str:
        if self.releases:
            known = f"The newest release branch is {quote(self.releases[0].name)}."
        else:
            pattern = quote(f"{self._profile.branch_prefix}X.Y")
            known = f"This repository has no release branches, named {pattern}."
        return known + self._repository.shallow_hint

    @cached_property
    def _all(self) -> dict[str, Branch]:
        listed = self._repository.run("for-each-ref", "--format=%(refname) %(objectname)", *_PREFERRED)
        refs = [row.split(" ") for row in listed.text.split("\n") if row]
        return {
            _short(ref): Branch(_short(ref), commit)
            for prefix in reversed(_PREFERRED)
            for ref, commit in refs
            # A clone has `origin/HEAD`, which is not what `HEAD` means.
            if ref.startswith(prefix) and _short(ref) != "HEAD"
        }


def _short(ref: str) -> str:
    return ref.split("/", 2 if ref.startswith("refs/heads/") else 3)[-1]

"""What a webhook can ask for. It is only a hint: the job reads the state afresh."""

from dataclasses import dataclass

from bot.github.commands import Command
from bot.github.model import Repository


@dataclass(frozen=True)
class CheckPull:
    repository: Repository
    number: int
    # Publish nothing unless the findings differ from the published ones.
    only_if_changed: bool = False


@dataclass(frozen=True)
class CheckCommit:
    """Check every open pull request whose head is this commit."""

    repository: Repository
    sha: str


@dataclass(frozen=True)
class CheckMergeGroup:
    """Check the commit that a merge queue has made of pull request `number`, on `base`."""

    repository: Repository
    number: int
    branch: str
    base: str
    head: str


@dataclass(frozen=True)
class BranchMoved:
    repository: Repository
    branch: str
    tip: str


@dataclass(frozen=True)
class Commanded:
    repository: Repository
    number: int
    comment_id: int
    commenter: str
    # In seconds since the epoch.
    written_at: int
    commands: tuple[Command, ...]


Trigger = CheckPull | CheckCommit | CheckMergeGroup | BranchMoved | Commanded

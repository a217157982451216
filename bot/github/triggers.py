"""What a webhook or the timer can ask for. It is only a hint: the job reads the state afresh.

Jobs store these as JSON, and every later release must read them. So a tag or a field is never renamed,
and a new field has a default.
"""

from msgspec import Struct

from bot.github.commands import Command
from bot.github.model import Repository


class _Stored(Struct, frozen=True, tag_field="kind"):
    pass


class CheckPull(_Stored, frozen=True, tag="pull"):
    repository: Repository
    number: int
    # Publish nothing unless the findings differ from the published ones.
    only_if_changed: bool = False
    # More pushes may follow at once.
    pushed: bool = False


class CheckCommit(_Stored, frozen=True, tag="commit"):
    """Check every open pull request whose head is this commit."""

    repository: Repository
    sha: str


class CheckMergeGroup(_Stored, frozen=True, tag="merge-group"):
    """Check the commit that a merge queue has made of pull request `number`, on `base`."""

    repository: Repository
    number: int
    branch: str
    base: str
    head: str


class BranchMoved(_Stored, frozen=True, tag="branch"):
    repository: Repository
    branch: str
    tip: str
    is_default: bool = False


class Commanded(_Stored, frozen=True, tag="comment"):
    repository: Repository
    number: int
    comment_id: int
    commenter: str
    # In seconds since the epoch.
    written_at: int
    commands: tuple[Command, ...]


class CatchUp(_Stored, frozen=True, tag="catch-up"):
    """Check the open pull requests that have no verdict."""

    repository: Repository


class Survey(_Stored, frozen=True, tag="survey"):
    """Catch up with every repository that the App is installed on, and forget the others."""


class Uninstalled(_Stored, frozen=True, tag="uninstalled"):
    installation_id: int
    # None for all of them.
    repository_ids: tuple[int, ...] | None = None


RepositoryTrigger = CheckPull | CheckCommit | CheckMergeGroup | BranchMoved | Commanded | CatchUp
Trigger = RepositoryTrigger | Survey | Uninstalled

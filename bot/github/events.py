"""Reads a webhook and says what it asks for."""

import re
from datetime import datetime
from typing import Annotated
from urllib.parse import parse_qs

import msgspec
from msgspec import Meta, Struct

from bot.errors import CozybotError
from bot.github.commands import commands
from bot.github.model import Repository
from bot.github.run_label import pull_number
from bot.github.triggers import (
    BranchMoved,
    CheckCommit,
    CheckMergeGroup,
    CheckPull,
    Commanded,
    Survey,
    Trigger,
    Uninstalled,
)


class MalformedPayloadError(CozybotError):
    """The body is not what GitHub sends for this event."""


_Id = Annotated[int, Meta(gt=0, le=2**63 - 1)]
_Number = Annotated[int, Meta(gt=0, lt=2**31)]
_Sha = Annotated[str, Meta(pattern=r"\A[0-9a-f]{40,64}\Z")]
_BRANCHES = "refs/heads/"
_QUEUE_BRANCH = r"\A(?:refs/heads/)?([^\s:*]+/pr-([0-9]{1,9})-[0-9a-f]+)\Z"


class _Envelope(Struct):
    action: str | None = None


class _Installation(Struct):
    id: _Id


class _Repository(Struct):
    id: _Id
    full_name: Annotated[str, Meta(pattern=r"\A[\w-]+/(?!\.\.?\Z)[\w.-]+\Z")]
    default_branch: str | None = None


class _Event(Struct):
    installation: _Installation
    repository: _Repository

    @property
    def origin(self) -> Repository:
        return Repository(self.repository.id, self.repository.full_name, self.installation.id)


class _PullRequestEvent(_Event):
    action: str
    number: _Number
    changes: dict[str, object] = msgspec.field(default_factory=dict)

    def trigger(self) -> Trigger | None:
        if self.action == "edited" and not self.changes.keys() & {"base", "body"}:
            return None
        return CheckPull(self.origin, self.number, pushed=self.action == "synchronize")


class _User(Struct):
    login: Annotated[str, Meta(min_length=1)]
    type: str


class _Comment(Struct):
    id: _Id
    created_at: Annotated[datetime, Meta(tz=True)]
    body: str
    user: _User


class _Issue(Struct):
    number: _Number
    pull_request: dict[str, object] | None = None


class _CommentEvent(_Event):
    issue: _Issue
    comment: _Comment

    def trigger(self) -> Trigger | None:
        comment = self.comment
        if (
            self.issue.pull_request is None
            or comment.user.type == "Bot"
            or not (given := commands(comment.body))
        ):
            return None
        written_at = int(comment.created_at.timestamp())
        return Commanded(self.origin, self.issue.number, comment.id, comment.user.login, written_at, given)


class _Check(Struct):
    head_sha: _Sha
    external_id: str | None = None


class _CheckRunEvent(_Event):
    check_run: _Check

    def trigger(self) -> Trigger | None:
        number = pull_number(self.check_run.external_id or "")
        return CheckPull(self.origin, number) if number else CheckCommit(self.origin, self.check_run.head_sha)


class _CheckSuiteEvent(_Event):
    check_suite: _Check

    def trigger(self) -> Trigger | None:
        # The payload's own list of pull requests leaves out those from forks.
        return CheckCommit(self.origin, self.check_suite.head_sha)


class _MergeGroup(Struct):
    base_sha: _Sha
    head_sha: _Sha
    head_ref: str


class _MergeGroupEvent(_Event):
    merge_group: _MergeGroup

    def trigger(self) -> Trigger | None:
        group = self.merge_group
        # Only the branch's name tells the pull request.
        if not (found := re.match(_QUEUE_BRANCH, group.head_ref)):
            raise MalformedPayloadError("The payload is malformed: `head_ref` does not end in `pr-N-SHA`.")
        return CheckMergeGroup(self.origin, int(found[2]), found[1], group.base_sha, group.head_sha)


class _PushEvent(_Event):
    ref: str
    after: _Sha
    deleted: bool = False

    def trigger(self) -> Trigger | None:
        if self.deleted or not self.ref.startswith(_BRANCHES):
            return None
        branch = self.ref.removeprefix(_BRANCHES)
        return BranchMoved(self.origin, branch, self.after, branch == self.repository.default_branch)


class _Removed(Struct):
    id: _Id


class _InstallationEvent(Struct):
    action: str
    installation: _Installation
    repositories_removed: tuple[_Removed, ...] = ()

    def trigger(self) -> Trigger | None:
        if self.action == "deleted":
            return Uninstalled(self.installation.id)
        # With no list, a survey finds out what has changed.
        if self.repositories_removed:
            return Uninstalled(self.installation.id, tuple(each.id for each in self.repositories_removed))
        return Survey()


_Handled = (
    _PullRequestEvent
    | _CommentEvent
    | _CheckRunEvent
    | _CheckSuiteEvent
    | _MergeGroupEvent
    | _PushEvent
    | _InstallationEvent
)
_PULL_ACTIONS = (
    "opened",
    "reopened",
    "synchronize",
    "ready_for_review",
    "edited",
    "labeled",
    "unlabeled",
    "closed",
)
_HANDLED: dict[tuple[str, str | None], type[_Handled]] = {
    **{("pull_request", action): _PullRequestEvent for action in _PULL_ACTIONS},
    ("issue_comment", "created"): _CommentEvent,
    ("check_run", "rerequested"): _CheckRunEvent,
    ("check_suite", "rerequested"): _CheckSuiteEvent,
    ("merge_group", "checks_requested"): _MergeGroupEvent,
    ("push", None): _PushEvent,
    **{("installation", action): _InstallationEvent for action in ("created", "deleted", "unsuspend")},
    **{("installation_repositories", action): _InstallationEvent for action in ("added", "removed")},
}


def read_trigger(event: str, content_type: str, body: bytes) -> Trigger | None:
    """What this delivery asks for, or None if it needs no work."""
    try:
        document = _json_document(content_type, body)
        shape = _HANDLED.get((event, msgspec.json.decode(document, type=_Envelope).action))
        if shape is None:
            return None
        payload: _Handled = msgspec.json.decode(document, type=shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise MalformedPayloadError(f"The payload is malformed: {error}") from None
    return payload.trigger()


def _json_document(content_type: str, body: bytes) -> str:
    media_type = content_type.partition(";")[0].strip().lower()
    if media_type == "application/json":
        return body.decode()
    if media_type != "application/x-www-form-urlencoded":
        raise MalformedPayloadError("The Content-Type is neither JSON nor a form.")
    form = parse_qs(body.decode(), errors="strict")
    if "payload" not in form:
        raise MalformedPayloadError("The form has no `payload` field.")
    return form["payload"][0]

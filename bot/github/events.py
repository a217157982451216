"""Reads a webhook and says what it asks for. A webhook is only a hint: the job reads the state afresh."""

from dataclasses import dataclass
from typing import Annotated
from urllib.parse import parse_qs

import msgspec
from msgspec import Meta, Struct

from bot.errors import CozybotError
from bot.github.commands import commands
from bot.github.model import Repository
from bot.github.run_label import pull_number


class MalformedPayloadError(CozybotError):
    """The body is not what GitHub sends for this event."""


@dataclass(frozen=True)
class CheckPull:
    """Check this pull request; if a commenter asks, only when they may."""

    repository: Repository
    number: int
    commenter: str | None = None


@dataclass(frozen=True)
class CheckCommit:
    """Check every open pull request whose head is this commit."""

    repository: Repository
    sha: str


Trigger = CheckPull | CheckCommit

_Id = Annotated[int, Meta(gt=0)]


class _Envelope(Struct):
    action: str | None = None


class _Installation(Struct):
    id: _Id


class _Repository(Struct):
    id: _Id
    full_name: Annotated[str, Meta(pattern=r"\A[\w-]+/(?!\.\.?\Z)[\w.-]+\Z")]


class _Event(Struct):
    action: str
    installation: _Installation
    repository: _Repository

    @property
    def origin(self) -> Repository:
        return Repository(self.repository.id, self.repository.full_name, self.installation.id)


class _PullRequestEvent(_Event):
    number: _Id
    changes: dict[str, object] = msgspec.field(default_factory=dict)

    def trigger(self) -> Trigger | None:
        if self.action == "edited" and "base" not in self.changes:
            return None
        return CheckPull(self.origin, self.number)


class _User(Struct):
    login: Annotated[str, Meta(min_length=1)]
    type: str


class _Comment(Struct):
    body: str
    user: _User


class _Issue(Struct):
    number: _Id
    pull_request: dict[str, object] | None = None


class _CommentEvent(_Event):
    issue: _Issue
    comment: _Comment

    def trigger(self) -> Trigger | None:
        user = self.comment.user
        if (
            self.issue.pull_request is None
            or user.type == "Bot"
            or "check" not in commands(self.comment.body)
        ):
            return None
        return CheckPull(self.origin, self.issue.number, commenter=user.login)


class _Check(Struct):
    head_sha: Annotated[str, Meta(pattern=r"\A[0-9a-f]{40,64}\Z")]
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


_Handled = _PullRequestEvent | _CommentEvent | _CheckRunEvent | _CheckSuiteEvent

_HANDLED: dict[tuple[str, str | None], type[_Handled]] = {
    ("pull_request", "opened"): _PullRequestEvent,
    ("pull_request", "reopened"): _PullRequestEvent,
    ("pull_request", "synchronize"): _PullRequestEvent,
    ("pull_request", "ready_for_review"): _PullRequestEvent,
    ("pull_request", "edited"): _PullRequestEvent,
    ("issue_comment", "created"): _CommentEvent,
    ("check_run", "rerequested"): _CheckRunEvent,
    ("check_suite", "rerequested"): _CheckSuiteEvent,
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

"""The calls that a job makes on one repository. Each can be repeated without posting twice."""

from collections.abc import Callable, Iterable
from http import HTTPStatus
from typing import Any

from github import GithubException
from github.CheckRun import CheckRun
from github.GithubObject import NotSet
from github.IssueComment import IssueComment
from github.PullRequest import PullRequest as RemotePull
from github.PullRequest import ReviewComment
from github.Repository import Repository as RemoteRepository

from bot.github.model import Annotation, CheckOutput, LineComment, PullRequest
from bot.github.run_label import same_subject

CHECK_NAME = "cozybot"
COMMENT_MARKER = "<!-- cozybot:review -->"
ANNOTATIONS_PER_REQUEST = 50


class RepositoryClient:
    def __init__(self, remote: RemoteRepository, app_id: int, app_login: Callable[[], str]) -> None:
        self._remote = remote
        self._app_id = app_id
        self._app_login = app_login

    def pull(self, number: int) -> PullRequest:
        return _pull_request(number, self._remote.get_pull(number))

    def open_pulls(self) -> list[PullRequest]:
        return [_pull_request(pull.number, pull) for pull in self._remote.get_pulls(state="open")]

    def open_pulls_at(self, sha: str) -> list[int]:
        return [pull.number for pull in self._remote.get_pulls(state="open") if pull.head.sha == sha]

    def open_pulls_into(self, branch: str) -> list[int]:
        return [pull.number for pull in self._remote.get_pulls(state="open", base=branch)]

    def can_write(self, login: str) -> bool:
        try:
            return self._remote.get_collaborator_permission(login) in ("admin", "write")
        except GithubException as error:
            if error.status == HTTPStatus.NOT_FOUND:
                return False
            raise

    def start_check(self, head: str, label: str) -> int:
        """The id of the check run with this label, which is created unless an earlier attempt did that."""
        runs = self._runs(head)
        # The newest run decides, so an earlier attempt's is of no use behind another.
        if runs and runs[-1].external_id == label:
            return runs[-1].id
        _cancel(runs, label)
        return self._remote.create_check_run(CHECK_NAME, head, external_id=label, status="in_progress").id

    def cancel_checks(self, head: str, label: str) -> None:
        """Conclude the runs that interrupted jobs on this label's pull request have left."""
        _cancel(self._runs(head), label)

    def conclude_check(self, run_id: int, output: CheckOutput) -> None:
        """It can be called again with more annotations at the end."""
        run = self._remote.get_check_run(run_id)
        # GitHub appends annotations, so those that it has must not be sent again.
        unsent = output.annotations[run.output.annotations_count :] if output.annotations else ()
        for start in range(0, len(unsent) or 1, ANNOTATIONS_PER_REQUEST):
            batch = [_annotation(each) for each in unsent[start : start + ANNOTATIONS_PER_REQUEST]]
            run.edit(
                status="completed",
                conclusion=output.conclusion,
                details_url=output.link or NotSet,
                output={"title": output.title, "summary": output.summary, "annotations": batch},
            )

    def put_comment(self, number: int, text: str, *, create: bool, marker: str = COMMENT_MARKER) -> None:
        """Make the App's one comment with this marker say `text`. If it has none yet, `create` decides."""
        body = f"{marker}\n{text}".rstrip()
        issue = self._remote.get_issue(number)
        marked = (comment for comment in issue.get_comments() if comment.body.startswith(marker))
        comment = next(filter(self._is_ours, marked), None)
        if comment is None:
            if create:
                issue.create_comment(body)
        elif comment.body != body:
            comment.edit(body)

    def react(self, number: int, comment_id: int) -> None:
        self._remote.get_issue(number).get_comment(comment_id).create_reaction("eyes")

    def line_comments(self, number: int, marker: str) -> list[LineComment]:
        """The App's own that start with `marker`. Unlike other comments, these do not name their App."""
        return [
            LineComment(comment.path, comment.line, comment.body, comment.id)
            for comment in self._remote.get_pull(number).get_review_comments()
            if comment.body.startswith(marker) and comment.user and comment.user.login == self._app_login()
        ]

    def edit_line_comment(self, number: int, comment_id: int, body: str) -> None:
        self._remote.get_pull(number).get_review_comment(comment_id).edit(body)

    def post_review(self, pull: PullRequest, body: str, comments: Iterable[LineComment]) -> None:
        """Unlike the other calls, this one needs a look at `line_comments` first."""
        self._remote.get_pull(pull.number).create_review(
            self._remote.get_commit(pull.head),
            body,
            "COMMENT",
            [
                ReviewComment(path=each.path, line=each.line or 1, side="RIGHT", body=each.body)
                for each in comments
            ],
        )

    def _runs(self, head: str) -> list[CheckRun]:
        """The App's own, oldest first."""
        runs = self._remote.get_commit(head).get_check_runs(check_name=CHECK_NAME, filter="all")
        return sorted((run for run in runs if run.app.id == self._app_id), key=lambda run: run.id)

    def _is_ours(self, comment: IssueComment) -> bool:
        # Anyone can copy the marker, and a person's comment can be made through an App.
        if comment.user is None or comment.user.type != "Bot":
            return False
        app = comment.performed_via_github_app
        return app is not None and app.id == self._app_id


def _pull_request(number: int, pull: RemotePull) -> PullRequest:
    return PullRequest(
        number=number,
        author=pull.user.login,
        is_open=pull.state == "open",
        # A deleted fork leaves no repository.
        is_fork=pull.head.repo is None or pull.head.repo.id != pull.base.repo.id,
        base_branch=pull.base.ref,
        default_branch=pull.base.repo.default_branch,
        head=pull.head.sha,
        clone_url=pull.base.repo.clone_url,
        description=pull.body or "",
        labels=tuple(label.name for label in pull.labels),
    )


def _cancel(runs: Iterable[CheckRun], label: str) -> None:
    for run in runs:
        if run.status != "completed" and same_subject(run.external_id or "", label):
            output: dict[str, Any] = {
                "title": "Superseded",
                "summary": "A later check took the place of this one.",
            }
            run.edit(status="completed", conclusion="cancelled", output=output)


def _annotation(annotation: Annotation) -> dict[str, Any]:
    return {
        "path": annotation.path,
        "start_line": annotation.line,
        "end_line": annotation.line,
        "annotation_level": annotation.level,
        "title": annotation.title,
        "message": annotation.message,
    }

"""The calls that a job makes on one repository. Each can be repeated without posting twice."""

from http import HTTPStatus

from github import GithubException
from github.IssueComment import IssueComment
from github.Repository import Repository as RemoteRepository

from bot.github.model import PullRequest
from bot.github.run_label import run_label

CHECK_NAME = "cozybot"
COMMENT_MARKER = "<!-- cozybot:review -->"


class RepositoryClient:
    def __init__(self, remote: RemoteRepository, app_id: int) -> None:
        self._remote = remote
        self._app_id = app_id

    def pull(self, number: int) -> PullRequest:
        pull = self._remote.get_pull(number)
        return PullRequest(
            number=number,
            author=pull.user.login,
            is_open=pull.state == "open",
            base_branch=pull.base.ref,
            head=pull.head.sha,
            clone_url=pull.base.repo.clone_url,
        )

    def open_pulls_at(self, sha: str) -> list[int]:
        return [pull.number for pull in self._remote.get_pulls(state="open") if pull.head.sha == sha]

    def can_write(self, login: str) -> bool:
        try:
            return self._remote.get_collaborator_permission(login) in ("admin", "write")
        except GithubException as error:
            if error.status == HTTPStatus.NOT_FOUND:
                return False
            raise

    def start_check(self, pull: PullRequest, job_id: str) -> int:
        """The id of this job's check run, which is created unless an earlier attempt did that."""
        label = run_label(pull.number, job_id)
        for run in self._remote.get_commit(pull.head).get_check_runs(check_name=CHECK_NAME, filter="all"):
            if run.external_id == label and run.app.id == self._app_id:
                return run.id
        return self._remote.create_check_run(
            CHECK_NAME, pull.head, external_id=label, status="in_progress"
        ).id

    def conclude_check(self, run_id: int, conclusion: str, title: str, summary: str) -> None:
        self._remote.get_check_run(run_id).edit(
            status="completed", conclusion=conclusion, output={"title": title, "summary": summary}
        )

    def put_comment(self, number: int, text: str, *, create: bool) -> None:
        """Make the App's one comment say `text`. If it has none yet, `create` decides."""
        body = f"{COMMENT_MARKER}\n{text}".rstrip()
        issue = self._remote.get_issue(number)
        comment = next(filter(self._is_ours, issue.get_comments()), None)
        if comment is None:
            if create:
                issue.create_comment(body)
        elif comment.body != body:
            comment.edit(body)

    def _is_ours(self, comment: IssueComment) -> bool:
        # Anyone can copy the marker, and a person's comment can be made through an App.
        if not comment.body.startswith(COMMENT_MARKER) or comment.user is None or comment.user.type != "Bot":
            return False
        app = comment.performed_via_github_app
        return app is not None and app.id == self._app_id

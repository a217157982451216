"""A hosted repository and its pull requests. Their methods are what people do on GitHub."""

import itertools
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from tests.loopback.auth import APP_ID, INSTALLATION_ID

_ids = itertools.count(1000)


@dataclass
class Comment:
    author: str
    body: str
    app_id: int | None = None
    id: int = field(default_factory=_ids.__next__)


@dataclass
class CheckRun:
    name: str
    head_sha: str
    external_id: str = ""
    status: str = "queued"
    conclusion: str | None = None
    title: str | None = None
    summary: str | None = None
    id: int = field(default_factory=_ids.__next__)


def user_json(login: str) -> dict:
    return {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


class Repository:
    """Borrows the objects of `source`, later commits included, and never writes there."""

    def __init__(self, full_name: str, source: Path, path: Path, origin: str, deliver: Callable) -> None:
        self.id = next(_ids)
        self.full_name = full_name
        self.path = path
        self.url = f"{origin}/api/v3/repos/{full_name}"
        self.clone_url = f"{origin}/{full_name}.git"
        self.pulls: dict[int, Pull] = {}
        self.check_runs: list[CheckRun] = []
        self.permissions: dict[str, str] = {}
        self._source = source
        self._deliver = deliver
        _git(source, "clone", "--quiet", "--bare", "--shared", ".", str(path))

    def open_pull(self, head: str, *, base: str | None = None, base_branch="main", author="alice") -> "Pull":
        """`head` and `base` are revisions of the source. With `base`, the base branch moves there first."""
        if base is not None:
            self.set_ref(f"refs/heads/{base_branch}", base)
        number = len(self.pulls) + 1
        sha = self.set_ref(f"refs/pull/{number}/head", head)
        pull = self.pulls[number] = Pull(self, number, author, base_branch, sha)
        pull.announce("opened")
        return pull

    def resolve(self, revision: str) -> str:
        return _git(self._source, "rev-parse", "--verify", f"{revision}^{{commit}}")

    def set_ref(self, ref: str, revision: str) -> str:
        sha = self.resolve(revision)
        _git(self.path, "update-ref", ref, sha)
        return sha

    def has_commit(self, sha: str) -> bool:
        command = ["git", "cat-file", "-e", f"{sha}^{{commit}}"]
        return subprocess.run(command, cwd=self.path, capture_output=True).returncode == 0

    def announce(self, event: str, action: str, **details) -> None:
        context = {"repository": self.json(), "installation": {"id": INSTALLATION_ID}}
        self._deliver(event, {"action": action, **context, **details})

    def json(self) -> dict:
        return {"id": self.id, "full_name": self.full_name, "url": self.url, "clone_url": self.clone_url}


@dataclass
class Pull:
    repository: Repository
    number: int
    author: str
    base_branch: str
    head: str
    state: str = "open"
    locked: bool = False
    comments: list[Comment] = field(default_factory=list)

    @property
    def checks(self) -> list[CheckRun]:
        """The runs on the head commit, oldest first."""
        return [run for run in self.repository.check_runs if run.head_sha == self.head]

    @property
    def reviews(self) -> list[Comment]:
        """The App's own comments."""
        return [comment for comment in self.comments if comment.app_id == APP_ID]

    def push(self, head: str) -> None:
        self.head = self.repository.set_ref(f"refs/pull/{self.number}/head", head)
        self.announce("synchronize")

    def retarget(self, base_branch: str) -> None:
        changes = {"base": {"ref": {"from": self.base_branch}}}
        self.base_branch = base_branch
        self.announce("edited", changes=changes)

    def close(self) -> None:
        self.state = "closed"
        self.announce("closed")

    def reopen(self) -> None:
        self.state = "open"
        self.announce("reopened")

    def comment(self, author: str, body: str, app_id: int | None = None) -> Comment:
        comment = Comment(author, body, app_id)
        self.comments.append(comment)
        issue = {"number": self.number, "pull_request": {"url": self.json()["url"]}}
        self.repository.announce("issue_comment", "created", issue=issue, comment=self.comment_json(comment))
        return comment

    def rerun_check(self) -> None:
        """Like `rerun_suite`, this names no pull request, as happens for a fork."""
        run = {"head_sha": self.head, "external_id": self.checks[-1].external_id, "pull_requests": []}
        self.repository.announce("check_run", "rerequested", check_run=run)

    def rerun_suite(self) -> None:
        suite = {"head_sha": self.head, "pull_requests": []}
        self.repository.announce("check_suite", "rerequested", check_suite=suite)

    def announce(self, action: str, **details) -> None:
        self.repository.announce(
            "pull_request", action, number=self.number, pull_request=self.json(), **details
        )

    def json(self) -> dict:
        return {
            "url": f"{self.repository.url}/pulls/{self.number}",
            "issue_url": f"{self.repository.url}/issues/{self.number}",
            "number": self.number,
            "state": self.state,
            "user": user_json(self.author),
            # GitHub's `base.sha` is neither the tip nor the merge base, so nothing may rely on it.
            "base": {"ref": self.base_branch, "sha": "0" * 40, "repo": self.repository.json()},
            "head": {"ref": "topic", "sha": self.head, "repo": None},
        }

    def comment_json(self, comment: Comment) -> dict:
        return {
            "id": comment.id,
            "url": f"{self.repository.url}/issues/comments/{comment.id}",
            "body": comment.body,
            "user": user_json(comment.author),
            "author_association": "NONE",
            "performed_via_github_app": {"id": comment.app_id} if comment.app_id else None,
        }


def _git(folder: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=folder, text=True).strip()

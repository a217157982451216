"""A hosted repository and its pull requests. Their methods are what people do on GitHub."""

import itertools
import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from tests.loopback.auth import APP_ID, INSTALLATION_ID

_ids = itertools.count(1000)


@dataclass
class Comment:
    author: str
    body: str
    app_id: int | None = None
    id: int = field(default_factory=_ids.__next__)
    created_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    reactions: list[str] = field(default_factory=list)


@dataclass
class LineComment:
    author: str
    body: str
    commit: str
    path: str
    line: int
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
    details_url: str | None = None
    annotations: list[dict] = field(default_factory=list)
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

    def open_pull(
        self, head: str, *, base: str | None = None, base_branch="main", author="alice", **details
    ) -> "Pull":
        """`head` and `base` are revisions of the source. With `base`, the base branch moves there first."""
        if base is not None:
            self.set_ref(f"refs/heads/{base_branch}", base)
        number = len(self.pulls) + 1
        sha = self.set_ref(f"refs/pull/{number}/head", head)
        pull = self.pulls[number] = Pull(self, number, author, base_branch, sha, **details)
        pull.announce("opened")
        return pull

    def push(self, branch: str, revision: str) -> None:
        ref = f"refs/heads/{branch}"
        self.announce("push", None, ref=ref, after=self.set_ref(ref, revision), deleted=False)

    def delete_ref(self, ref: str) -> None:
        _git(self.path, "update-ref", "-d", ref)

    def checks_on(self, sha: str) -> list[CheckRun]:
        """Oldest first. The last decides whether the commit can be merged."""
        return [run for run in self.check_runs if run.head_sha == sha]

    def line(self, commit: str, path: str, number: int) -> str | None:
        shown = subprocess.run(
            ["git", "show", f"{commit}:{path}"], cwd=self.path, capture_output=True, text=True
        )
        return dict(enumerate(shown.stdout.split("\n"), 1)).get(number)

    def resolve(self, revision: str) -> str:
        return _git(self._source, "rev-parse", "--verify", f"{revision}^{{commit}}")

    def set_ref(self, ref: str, revision: str) -> str:
        sha = self.resolve(revision)
        _git(self.path, "update-ref", ref, sha)
        return sha

    def has_commit(self, sha: str) -> bool:
        command = ["git", "cat-file", "-e", f"{sha}^{{commit}}"]
        return subprocess.run(command, cwd=self.path, capture_output=True).returncode == 0

    def announce(self, event: str, action: str | None, **details) -> None:
        context = {"repository": self.json(), "installation": {"id": INSTALLATION_ID}}
        self._deliver(event, ({"action": action} if action else {}) | context | details)

    def json(self) -> dict:
        return {
            "id": self.id,
            "full_name": self.full_name,
            "url": self.url,
            "clone_url": self.clone_url,
            "default_branch": "main",
        }


@dataclass
class Pull:
    repository: Repository
    number: int
    author: str
    base_branch: str
    head: str
    state: str = "open"
    locked: bool = False
    draft: bool = False
    fork: bool = False
    body: str | None = None
    labels: tuple[str, ...] = ()
    comments: list[Comment] = field(default_factory=list)
    line_comments: list[LineComment] = field(default_factory=list)

    @property
    def checks(self) -> list[CheckRun]:
        """The runs on the head commit, oldest first."""
        return self.repository.checks_on(self.head)

    @property
    def conclusions(self) -> list[str | None]:
        return [run.conclusion for run in self.checks]

    @property
    def reviews(self) -> list[Comment]:
        """The App's summary comments."""
        return self._from_app("<!-- cozybot:review")

    @property
    def replies(self) -> list[Comment]:
        return self._from_app("<!-- cozybot:reply")

    def _from_app(self, start: str) -> list[Comment]:
        return [each for each in self.comments if each.app_id == APP_ID and each.body.startswith(start)]

    def shows(self, commit: str, path: str, line: int) -> bool:
        """Whether a hunk of the diff has this line on its right side."""
        span = f"refs/heads/{self.base_branch}...{commit}"
        diff = _git(self.repository.path, "diff", "--unified=3", span, "--", path)
        hunks = re.findall(r"^@@ \S+ \+(\d+)(?:,(\d+))? @@", diff, re.MULTILINE)
        return any(0 <= line - int(start) < int(length or 1) for start, length in hunks)

    def describe(self, body: str) -> None:
        changes, self.body = {"body": {"from": self.body}}, body
        self.announce("edited", changes=changes)

    def label(self, *labels: str) -> None:
        action = "labeled" if len(labels) > len(self.labels) else "unlabeled"
        self.labels = labels
        self.announce(action)

    def enqueue(self, merged: str, base: str) -> str:
        """Enter the merge queue, which has made the source's revision `merged` on top of `base`."""
        base_sha = self.repository.resolve(base)
        ref = f"refs/heads/gh-readonly-queue/{self.base_branch}/pr-{self.number}-{base_sha}"
        group = {"head_ref": ref, "head_sha": self.repository.set_ref(ref, merged), "base_sha": base_sha}
        self.repository.announce("merge_group", "checks_requested", merge_group=group)
        return group["head_sha"]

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
            "draft": self.draft,
            "body": self.body,
            "labels": [{"name": name} for name in self.labels],
            "user": user_json(self.author),
            # GitHub's `base.sha` is neither the tip nor the merge base, so nothing may rely on it.
            "base": {"ref": self.base_branch, "sha": "0" * 40, "repo": self.repository.json()},
            "head": {
                "ref": "topic",
                "sha": self.head,
                "repo": {"id": 1} if self.fork else self.repository.json(),
            },
        }

    def comment_json(self, comment: Comment) -> dict:
        return {
            "id": comment.id,
            "url": f"{self.repository.url}/issues/comments/{comment.id}",
            "body": comment.body,
            "user": user_json(comment.author),
            "created_at": f"{comment.created_at:%Y-%m-%dT%H:%M:%SZ}",
            "author_association": "NONE",
            "performed_via_github_app": {"id": comment.app_id} if comment.app_id else None,
        }

    def line_comment_json(self, comment: LineComment) -> dict:
        """GitHub follows a line as it moves. Here a comment is outdated once its line reads differently."""
        then, now = (
            self.repository.line(at, comment.path, comment.line) for at in (comment.commit, self.head)
        )
        return {
            "id": comment.id,
            "url": f"{self.repository.url}/pulls/comments/{comment.id}",
            "body": comment.body,
            "user": user_json(comment.author),
            "path": comment.path,
            "line": comment.line if then == now else None,
        }


def _git(folder: Path, *arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=folder, text=True).strip()

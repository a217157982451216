"""Authenticates as the GitHub App, and opens clients that reach one repository each."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from http import HTTPStatus
from itertools import count
from typing import Any

from github import Auth, Github, GithubException
from requests import RequestException

from bot.github.client import RepositoryClient
from bot.github.errors import RefusedError, TransientError, refusal
from bot.github.host import TIMEOUT_SECONDS, Host
from bot.github.model import Repository

PAGE_SIZE = 100
RENEW_SECONDS_BEFORE_EXPIRY = 600
REUSE_SIGNATURE_SECONDS = 120
TOKEN_PERMISSIONS = {"checks": "write", "contents": "read", "metadata": "read", "pull_requests": "write"}


@dataclass(frozen=True)
class _Token:
    value: str = field(repr=False)
    renew_at: float


class App:
    """Safe to share between threads."""

    def __init__(self, app_id: int, private_key: str, host: Host) -> None:
        self._id = app_id
        self._auth = Auth.AppAuth(app_id, private_key)
        self._signed = _Token("", 0)
        self.host = host
        self._tokens: dict[Repository, _Token] = {}
        # By installation: when its rate limit ends.
        self._limited_until: dict[int, float] = {}
        # By owner: the calls that GitHub last said were left.
        self.quota: dict[str, int] = {}

    def registration(self) -> dict[str, Any]:
        """The App as GitHub has it: its `slug`, `html_url`, `permissions` and `events`."""
        return dict(self._call("GET", "/app"))

    def owner(self) -> str | None:
        """None for an enterprise's App."""
        login: str | None = (self.registration().get("owner") or {}).get("login")
        return login

    @cached_property
    def login(self) -> str:
        return f"{self.registration()['slug']}[bot]"

    @cached_property
    def webhook_url(self) -> str:
        return str(self._call("GET", "/app/hook/config").get("url") or "")

    def installations(self) -> Iterator[dict[str, Any]]:
        return _paged(lambda query: self._call("GET", f"/app/installations?{query}"))

    def repositories(self, installation_id: int) -> Iterator[Repository]:
        """Those that are not archived. Only a token for all of them can list them, so it reads no content."""
        token = self._grant(installation_id, permissions={"metadata": "read"}).value
        path = "/installation/repositories"
        for each in _paged(
            lambda query: self.host.call("GET", f"{path}?{query}", bearer=token)["repositories"]
        ):
            if not each.get("archived"):
                yield Repository(each["id"], each["full_name"], installation_id)

    def has_left(self, repository: Repository) -> bool:
        """Whether the App is uninstalled there, and not merely suspended."""
        try:
            self._grant(
                repository.installation_id, repository_ids=[repository.id], permissions={"metadata": "read"}
            )
        except RefusedError as error:
            return error.status in (HTTPStatus.NOT_FOUND, HTTPStatus.UNPROCESSABLE_ENTITY)
        return False

    def token(self, repository: Repository) -> str:
        """A token for this repository alone, good for some minutes at least."""
        token = self._tokens.get(repository)
        if token is None or token.renew_at <= time.time():
            token = self._tokens[repository] = self._grant(
                repository.installation_id, repository_ids=[repository.id], permissions=TOKEN_PERMISSIONS
            )
        return token.value

    @contextmanager
    def client(self, repository: Repository) -> Iterator[RepositoryClient]:
        """A client for one thread. GitHub's failures leave the block as CozybotError or TransientError."""
        # GitHub may ban an App that keeps calling past a limit.
        if (wait := self._limited_until.get(repository.installation_id, 0) - time.monotonic()) > 0:
            raise TransientError("GitHub's rate limit has not ended.", wait)
        github = Github(
            auth=Auth.Token(self.token(repository)),
            base_url=self.host.api_url,
            verify=str(self.host.ca_file) if self.host.ca_file else True,
            timeout=TIMEOUT_SECONDS,
            per_page=PAGE_SIZE,
            lazy=True,
            # PyGithub would resend a POST that may have arrived. Jobs retry, and look before they post.
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
        )
        try:
            with github:
                yield RepositoryClient(github.get_repo(repository.full_name), self._id, lambda: self.login)
        except GithubException as error:
            if error.status == HTTPStatus.UNAUTHORIZED:
                self._tokens.pop(repository, None)
            failure = refusal(error.status, error.headers or {}, str(error.data))
            if isinstance(failure, TransientError) and failure.retry_after:
                self._limited_until[repository.installation_id] = time.monotonic() + failure.retry_after
            raise failure from None
        except RequestException as error:
            raise TransientError(f"GitHub did not answer: {error}") from None
        finally:
            if (remaining := github.requester.rate_limiting[0]) >= 0:
                self.quota[repository.owner] = remaining

    def _grant(self, installation_id: int, **scope: object) -> _Token:
        # PyGithub can narrow a token's permissions, but not its repositories.
        grant = self._call("POST", f"/app/installations/{installation_id}/access_tokens", scope)
        expiry = datetime.fromisoformat(grant["expires_at"]).timestamp()
        return _Token(grant["token"], expiry - RENEW_SECONDS_BEFORE_EXPIRY)

    def _call(self, method: str, path: str, body: object = None) -> Any:
        # Signing loads the key anew, which holds up every thread for tens of milliseconds.
        if self._signed.renew_at <= time.time():
            self._signed = _Token(self._auth.token, time.time() + REUSE_SIGNATURE_SECONDS)
        return self.host.call(method, path, bearer=self._signed.value, body=body)


def _paged(read: Callable[[str], list[dict[str, Any]]]) -> Iterator[dict[str, Any]]:
    for page in count(1):
        found = read(f"per_page={PAGE_SIZE}&page={page}")
        yield from found
        if len(found) < PAGE_SIZE:
            return

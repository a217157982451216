"""Authenticates as the GitHub App, and opens clients that reach one repository each."""

import time
from collections.abc import Iterator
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
from bot.github.errors import TransientError, refusal
from bot.github.host import TIMEOUT_SECONDS, Host
from bot.github.model import Repository

PAGE_SIZE = 100
RENEW_SECONDS_BEFORE_EXPIRY = 600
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
        self.host = host
        self._tokens: dict[Repository, _Token] = {}

    def registration(self) -> dict[str, Any]:
        """The App as GitHub has it: its `slug`, `html_url`, `permissions` and `events`."""
        return dict(self._call("GET", "/app"))

    @cached_property
    def login(self) -> str:
        return f"{self.registration()['slug']}[bot]"

    @cached_property
    def webhook_url(self) -> str:
        return str(self._call("GET", "/app/hook/config").get("url") or "")

    def installations(self) -> Iterator[dict[str, Any]]:
        for page in count(1):
            found = self._call("GET", f"/app/installations?per_page={PAGE_SIZE}&page={page}")
            yield from found
            if len(found) < PAGE_SIZE:
                return

    def token(self, repository: Repository) -> str:
        """A token for this repository alone, good for some minutes at least."""
        token = self._tokens.get(repository)
        if token is None or token.renew_at <= time.time():
            token = self._tokens[repository] = self._mint(repository)
        return token.value

    @contextmanager
    def client(self, repository: Repository) -> Iterator[RepositoryClient]:
        """A client for one thread. GitHub's failures leave the block as CozybotError or TransientError."""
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
            raise refusal(error.status, error.headers or {}, str(error.data)) from None
        except RequestException as error:
            raise TransientError(f"GitHub did not answer: {error}") from None

    def _mint(self, repository: Repository) -> _Token:
        # PyGithub can narrow a token's permissions, but not its repositories.
        grant = self._call(
            "POST",
            f"/app/installations/{repository.installation_id}/access_tokens",
            {"repository_ids": [repository.id], "permissions": TOKEN_PERMISSIONS},
        )
        expiry = datetime.fromisoformat(grant["expires_at"]).timestamp()
        return _Token(grant["token"], expiry - RENEW_SECONDS_BEFORE_EXPIRY)

    def _call(self, method: str, path: str, body: object = None) -> Any:
        return self.host.call(method, path, bearer=self._auth.token, body=body)

"""Authenticates as the GitHub App, and opens clients that reach one repository each."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from http import HTTPStatus

import httpx
from github import Auth, Github, GithubException
from requests import RequestException

from bot.github.client import RepositoryClient
from bot.github.errors import TransientError, refusal
from bot.github.model import Repository

TIMEOUT_SECONDS = 15
RENEW_SECONDS_BEFORE_EXPIRY = 600
TOKEN_PERMISSIONS = {"checks": "write", "contents": "read", "metadata": "read", "pull_requests": "write"}


@dataclass(frozen=True)
class _Token:
    value: str = field(repr=False)
    renew_at: float


class App:
    """Safe to share between threads."""

    def __init__(self, app_id: int, private_key: str, api_url: str) -> None:
        self._id = app_id
        self._auth = Auth.AppAuth(app_id, private_key)
        self._api_url = api_url.rstrip("/")
        self._tokens: dict[Repository, _Token] = {}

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
            base_url=self._api_url,
            timeout=TIMEOUT_SECONDS,
            per_page=100,
            lazy=True,
            # PyGithub would resend a POST that may have arrived. Jobs retry, and look before they post.
            retry=None,
            seconds_between_requests=None,
            seconds_between_writes=None,
        )
        try:
            with github:
                yield RepositoryClient(github.get_repo(repository.full_name), self._id)
        except GithubException as error:
            if error.status == HTTPStatus.UNAUTHORIZED:
                self._tokens.pop(repository, None)
            raise refusal(error.status, error.headers or {}, str(error.data)) from None
        except RequestException as error:
            raise TransientError(f"GitHub did not answer: {error}") from None

    def _mint(self, repository: Repository) -> _Token:
        # PyGithub can narrow a token's permissions, but not its repositories.
        try:
            response = httpx.post(
                f"{self._api_url}/app/installations/{repository.installation_id}/access_tokens",
                headers={
                    "Authorization": f"Bearer {self._auth.token}",
                    "Accept": "application/vnd.github+json",
                },
                json={"repository_ids": [repository.id], "permissions": TOKEN_PERMISSIONS},
                timeout=TIMEOUT_SECONDS,
            )
        except httpx.RequestError as error:
            raise TransientError(f"GitHub did not answer: {error}") from None
        if not response.is_success:
            raise refusal(response.status_code, response.headers, response.text)
        grant = response.json()
        expiry = datetime.fromisoformat(grant["expires_at"]).timestamp()
        return _Token(grant["token"], expiry - RENEW_SECONDS_BEFORE_EXPIRY)

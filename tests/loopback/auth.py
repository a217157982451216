"""The App as GitHub knows it: its manifest, its key, and the tokens issued to it."""

import secrets
import time
from base64 import b64decode
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import jwt
import yaml
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tests.loopback.wire import RefusedError, Request

APP_ID = 4242
INSTALLATION_ID = 77
MANIFEST = yaml.safe_load((Path(__file__).parents[2] / "app.yaml").read_text())
APP_LOGIN = f"{MANIFEST['name']}[bot]"
TOKEN_SECONDS = 3600
MAX_JWT_SECONDS = 600
LEVELS = {None: 0, "read": 1, "write": 2, "admin": 3}


@cache
def _key() -> rsa.RSAPrivateKey:
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


def private_key() -> str:
    """In the format that GitHub hands out."""
    return (
        _key()
        .private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.TraditionalOpenSSL,
            serialization.NoEncryption(),
        )
        .decode()
    )


def require_app(request: Request) -> None:
    scheme, _, credential = request.headers.get("Authorization", "").partition(" ")
    try:
        claims = jwt.decode(
            credential,
            _key().public_key(),
            ["RS256"],
            issuer=str(APP_ID),
            options={"require": ["iat", "exp"]},
        )
    except jwt.InvalidTokenError as error:
        raise RefusedError(401, f"Bad JSON web token: {error}") from None
    if scheme != "Bearer" or claims["exp"] > time.time() + MAX_JWT_SECONDS:
        raise RefusedError(401, "Bad JSON web token: wrong scheme, or it expires too late")


@dataclass
class Grant:
    repository_ids: list[int]
    permissions: dict[str, str]
    expires_at: float

    def require(self, repository_id: int, permission: str, level: str) -> None:
        if repository_id not in self.repository_ids:
            raise RefusedError(404, "Not Found")
        if LEVELS[self.permissions.get(permission)] < LEVELS[level]:
            raise RefusedError(403, "Resource not accessible by integration")


class Tokens:
    def __init__(self) -> None:
        self.issued: dict[str, Grant] = {}

    def issue(self, repository_ids: list[int], permissions: dict[str, str]) -> str:
        granted = MANIFEST["default_permissions"]
        if any(LEVELS[level] > LEVELS[granted.get(name)] for name, level in permissions.items()):
            raise RefusedError(422, "The installation does not have these permissions")
        token = f"ghs_{APP_ID}_{secrets.token_urlsafe(120)}"
        self.issued[token] = Grant(repository_ids, permissions, time.time() + TOKEN_SECONDS)
        return token

    def expire_all(self) -> None:
        for grant in self.issued.values():
            grant.expires_at = 0

    def for_api(self, request: Request) -> Grant:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        return self._grant(token if scheme.lower() in ("token", "bearer") else "")

    def for_git(self, request: Request) -> Grant:
        scheme, _, login = request.headers.get("Authorization", "").partition(" ")
        user, _, token = (b64decode(login).decode() if scheme == "Basic" else "").partition(":")
        return self._grant(token if user == "x-access-token" else "")

    def _grant(self, token: str) -> Grant:
        grant = self.issued.get(token)
        if grant is None or grant.expires_at <= time.time():
            raise RefusedError(401, "Bad credentials")
        return grant

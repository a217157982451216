"""The server's settings, read from `COZYBOT_*` variables and the file that `COZYBOT_ENV_FILE` names."""

import os
import re
import sys
from pathlib import Path
from typing import Annotated

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from platformdirs import user_data_path
from pydantic import (
    Field,
    FilePath,
    HttpUrl,
    IPvAnyNetwork,
    PositiveInt,
    SecretStr,
    ValidationError,
    field_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from bot.errors import CozybotError
from bot.github.app import App
from bot.github.host import Host
from bot.server.logs import Format


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="COZYBOT_", env_ignore_empty=True, extra="ignore")

    app_id: PositiveInt
    private_key_file: Path
    webhook_secret: SecretStr
    github_url: HttpUrl = HttpUrl("https://api.github.com")
    ca_file: FilePath | None = None
    public_url: HttpUrl | None = None
    report_days: float = Field(default=14, gt=0, le=3650)
    data_dir: Path = Field(default_factory=lambda: user_data_path("cozybot"))
    database_url: SecretStr | None = None
    private_networks: Annotated[tuple[IPvAnyNetwork, ...], NoDecode] = ()
    allowed_owners: str = ""
    workers: int = Field(default=2, ge=1, le=64)
    catch_up_seconds: float = Field(default=600, ge=1, le=86400)
    takeover_seconds: float = Field(default=30, ge=1, le=86400)
    stop_seconds: float = Field(default=20, ge=0, le=86400)
    history_days: float = Field(default=7, gt=0, le=3650)
    disk_gb: float = Field(default=8, gt=0)
    log_format: Format = Field(default_factory=lambda: "text" if sys.stderr.isatty() else "json")

    @property
    def owners(self) -> frozenset[str]:
        return frozenset(filter(None, (each.strip().lower() for each in self.allowed_owners.split(","))))

    @field_validator("allowed_owners")
    @classmethod
    def _logins(cls, text: str) -> str:
        for each in text.split(","):
            if not re.fullmatch(r"\*|[\w-]*", each.strip()):
                raise ValueError(f"{each.strip()!r} is not the name of a user or an organization")
        return text

    @field_validator("private_networks", mode="before")
    @classmethod
    def _listed(cls, networks: object) -> object:
        return networks.replace(",", " ").split() if isinstance(networks, str) else networks

    @field_validator("webhook_secret")
    @classmethod
    def _not_blank(cls, secret: SecretStr) -> SecretStr:
        if not secret.get_secret_value().strip():
            raise ValueError("it is blank")
        return secret

    @field_validator("data_dir", "ca_file")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path and path.absolute()

    def app(self) -> App:
        return App(self.app_id, self.private_key(), Host(str(self.github_url).rstrip("/"), self.ca_file))

    def private_key(self) -> str:
        subject = f"COZYBOT_PRIVATE_KEY_FILE: {self.private_key_file}"
        try:
            pem = self.private_key_file.read_text()
            if isinstance(load_pem_private_key(pem.encode(), password=None), RSAPrivateKey):
                return pem
        except OSError as error:
            raise CozybotError(f"{subject} cannot be read: {error.strerror}.") from None
        except (ValueError, TypeError, UnsupportedAlgorithm):
            raise CozybotError(f"{subject} is not an unencrypted private key in PEM format.") from None
        raise CozybotError(f"{subject} is not an RSA key, which GitHub requires.")


def load_settings() -> Settings:
    file = os.environ.get("COZYBOT_ENV_FILE") or None
    if file and not Path(file).is_file():
        raise CozybotError(f"COZYBOT_ENV_FILE: there is no file {file}.")
    try:
        return Settings(_env_file=file, _env_file_encoding="utf-8-sig")  # type: ignore[call-arg]  # The environment supplies the fields.
    except ValidationError as error:
        problems = [
            f"COZYBOT_{str(problem['loc'][0]).upper()} "
            + ("is not set." if problem["type"] == "missing" else f"is invalid: {problem['msg']}.")
            for problem in error.errors()
        ]
        raise CozybotError(" ".join(problems)) from None

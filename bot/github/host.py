"""Where GitHub is: github.com, or an Enterprise Server, which may have a private certificate authority."""

import ssl
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import httpx

from bot.errors import CozybotError
from bot.github.errors import TransientError, refusal

TIMEOUT_SECONDS = 15


@dataclass(frozen=True)
class Host:
    api_url: str
    ca_file: Path | None = None

    @classmethod
    def at(cls, url: str, ca_file: Path | None = None) -> "Host":
        """The host whose pages or API are at `url`."""
        parts = urlsplit(url)
        if _has_api_subdomain(name := parts.netloc.removeprefix("api.")):
            return cls(f"{parts.scheme}://api.{name}", ca_file)
        return cls(f"{parts.scheme}://{parts.netloc}/api/v3", ca_file)

    @property
    def web_url(self) -> str:
        parts = urlsplit(self.api_url)
        name = parts.netloc.removeprefix("api.")
        return f"{parts.scheme}://{name if _has_api_subdomain(name) else parts.netloc}"

    def call(self, method: str, path: str, *, bearer: str | None = None, body: object = None) -> Any:
        """For the operations that PyGithub lacks, and those of the App itself."""
        headers = {"Accept": "application/vnd.github+json"}
        if bearer:
            headers["Authorization"] = f"Bearer {bearer}"
        try:
            response = httpx.request(
                method,
                self.api_url + path,
                headers=headers,
                json=body,
                timeout=TIMEOUT_SECONDS,
                verify=_trust(self.ca_file),
            )
        except httpx.RequestError as error:
            raise TransientError(f"GitHub did not answer: {error}") from None
        except OSError as error:
            raise CozybotError(f"{self.ca_file} cannot be read as PEM certificates: {error}") from None
        if not response.is_success:
            raise refusal(response.status_code, response.headers, response.text[:500])
        try:
            return response.json()
        except ValueError:
            raise CozybotError(f"{self.api_url} is not GitHub's API: its answer is not JSON.") from None


@cache
def _trust(ca_file: Path | None) -> ssl.SSLContext:
    """Reading the certificates costs more than a call."""
    return ssl.create_default_context(cafile=ca_file) if ca_file else httpx.create_ssl_context()


def _has_api_subdomain(name: str) -> bool:
    return name == "github.com" or name.endswith(".ghe.com")

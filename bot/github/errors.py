"""Sorts GitHub's failures into those that may pass and those that will not."""

import time
from collections.abc import Mapping
from http import HTTPStatus

from bot.errors import CozybotError

DEFAULT_RATE_LIMIT_SECONDS = 60


class TransientError(CozybotError):
    """The same call may work later, but not before `retry_after` seconds."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class RefusedError(CozybotError):
    """GitHub will give the same answer again."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


def refusal(status: int, headers: Mapping[str, str], reason: str) -> CozybotError:
    """The error for an unsuccessful answer. Header names are in lower case."""
    message = f"GitHub answered {status}: {reason}"
    if status in (HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS):
        if headers.get("retry-after", "").isdecimal():
            return TransientError(message, int(headers["retry-after"]))
        if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdecimal():
            return TransientError(message, max(0, int(headers["x-ratelimit-reset"]) - time.time()))
        if status == HTTPStatus.TOO_MANY_REQUESTS or "rate limit" in reason.lower():
            return TransientError(message, DEFAULT_RATE_LIMIT_SECONDS)
    if status == HTTPStatus.UNAUTHORIZED or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return TransientError(message)
    return RefusedError(message, status)

"""Sends a webhook and times it. It has a process of its own, where the loopback GitHub cannot delay it."""

import time
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection


def send(port: int, body: bytes, headers: dict[str, str]) -> float:
    """Seconds from opening the connection to the end of the answer."""
    start = time.perf_counter()
    with closing(HTTPConnection("127.0.0.1", port, timeout=10)) as connection:
        connection.request("POST", "/webhook", body, headers)
        response = connection.getresponse()
        answer = response.read()
    if response.status != HTTPStatus.ACCEPTED:
        raise RuntimeError(f"A webhook was answered {response.status}: {answer!r}")
    return time.perf_counter() - start

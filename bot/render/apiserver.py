"""Serves sessions to Helm on loopback."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import unquote

from bot.render.session import NOT_FOUND, Session

_sessions: dict[str, Session] = {}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    # One write for each answer, or every request waits for a delayed acknowledgement.
    wbufsize = -1
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        token, _, path = self.path.partition("?")[0].removeprefix("/").partition("/")
        session = _sessions.get(token)
        answer = session.serve(f"/{unquote(path)}", self.headers.get("Accept", "")) if session else NOT_FOUND
        self.send_response(answer.status)
        self.send_header("Content-Type", answer.content_type)
        self.send_header("Content-Length", str(len(answer.body)))
        self.end_headers()
        self.wfile.write(answer.body)

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not logged."""


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A Helm that is killed drops its connection. Any other error reaches Helm, which reports it."""


@cache
def _address() -> str:
    server = _Server(("127.0.0.1", 0), _Handler)
    threading.Thread(target=server.serve_forever, name="simulated-cluster", daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


@contextmanager
def serving(session: Session) -> Iterator[str]:
    """The session's address. It is unguessable, so one chart cannot look into another's cluster."""
    token = secrets.token_hex(16)
    _sessions[token] = session
    try:
        yield f"{_address()}/{token}"
    finally:
        del _sessions[token]

"""Serves sessions to Helm on loopback."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from socketserver import StreamRequestHandler, ThreadingTCPServer
from typing import Any
from urllib.parse import unquote

from bot.render.session import NOT_FOUND, Session

_sessions: dict[str, Session | None] = {}


class _Handler(StreamRequestHandler):
    """Helm sends only GETs. Importing `http.server` and parsing their headers would slow each check."""

    disable_nagle_algorithm = True

    def handle(self) -> None:
        while head := b"".join(iter(lambda: self.rfile.readline().strip(), b"")).decode():
            token, _, path = head.split(" ")[1].partition("?")[0].removeprefix("/").partition("/")
            session = _sessions.get(token)
            status, body, kind = session.serve(f"/{unquote(path)}", head) if session else NOT_FOUND
            fields = f"Content-Type: {kind}\r\nContent-Length: {len(body)}"
            self.wfile.write(f"HTTP/1.1 {status} \r\n{fields}\r\n\r\n".encode() + body)


class _Server(ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A Helm that is killed drops its connection. Any other error reaches Helm, which reports it."""


@cache
def _address() -> str:
    server = _Server(("127.0.0.1", 0), _Handler)
    threading.Thread(target=server.serve_forever, name="simulated-cluster", daemon=True).start()
    return f"http://127.0.0.1:{server.server_address[1]}"


@contextmanager
def serving(session: Session | None) -> Iterator[str]:
    """The session's address. It is unguessable, so one chart cannot look into another's cluster."""
    token = secrets.token_hex(16)
    _sessions[token] = session
    try:
        yield f"{_address()}/{token}"
    finally:
        del _sessions[token]

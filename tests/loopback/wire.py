"""Requests, responses, and a threaded HTTP server on a free loopback port."""

import gzip
import json
import ssl
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    query: dict[str, str]
    headers: Message
    body: bytes


@dataclass(frozen=True)
class Response:
    status: int
    body: bytes
    headers: dict[str, str] = field(default_factory=dict)


def json_response(status: int, document: object, headers: dict[str, str] | None = None) -> Response:
    return Response(
        status, json.dumps(document).encode(), {"Content-Type": "application/json", **(headers or {})}
    )


class RefusedError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.response = json_response(status, {"message": message})


class _Server(ThreadingHTTPServer):
    # With the usual five, a connection that finds the backlog full waits for seconds.
    request_queue_size = 128


def start_server(
    answer: Callable[[Request], Response], tls: ssl.SSLContext | None = None
) -> ThreadingHTTPServer:
    class Handler(BaseHTTPRequestHandler):
        def handle_request(self) -> None:
            url = urlsplit(self.path)
            # A client that is killed between its headers and its body has made no request.
            if (body := self.body()) is None:
                self.close_connection = True
                return
            response = answer(Request(self.command, url.path, dict(parse_qsl(url.query)), self.headers, body))
            with suppress(ConnectionError):  # Some tests kill the client while it waits.
                self.send_response(response.status)
                for name, value in {**response.headers, "Content-Length": str(len(response.body))}.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(response.body)

        do_GET = do_POST = do_PATCH = do_PUT = do_DELETE = handle_request  # noqa: N815

        def body(self) -> bytes | None:
            length = int(self.headers.get("Content-Length", 0))
            if len(body := self.rfile.read(length)) < length:
                return None
            return gzip.decompress(body) if self.headers.get("Content-Encoding") == "gzip" else body

        def log_message(self, *_) -> None:
            """The loopback GitHub keeps its own record of calls."""

    server = _Server(("127.0.0.1", 0), Handler)
    if tls:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
    return server

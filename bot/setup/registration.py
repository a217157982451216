"""GitHub's manifest flow: the browser posts the manifest, and comes back with a code for the credentials."""

import json
import secrets
from concurrent.futures import Future
from html import escape
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Lock, Thread
from typing import Self
from urllib.parse import parse_qsl, quote, urlsplit

from bot.errors import CozybotError
from bot.github.host import Host
from bot.setup.credentials import CredentialFiles
from bot.setup.manifest import manifest

# GitHub's own limit for the whole flow.
PATIENCE_SECONDS = 3600
_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Set up cozybot</title>
<body style="font: 1.1rem/1.5 system-ui; max-width: 36rem; margin: 4rem auto"><h1>Set up cozybot</h1>{}"""


class Registration:
    """Serves the two pages of the flow on loopback."""

    def __init__(
        self, host: Host, public_url: str, org: str | None, files: CredentialFiles, port: int
    ) -> None:
        self._host, self._public_url, self._org, self._files = host, public_url, org, files
        # Keeps other users of this machine, and other sites in the browser, from slipping in their own App.
        self._state = secrets.token_urlsafe()
        self._install_url: Future[str] = Future()
        self._answering = Lock()
        respond = self._respond

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                respond(self)

            def log_message(self, *_: object) -> None:
                """The address holds the code."""

        try:
            self._server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
        except OSError as error:
            raise CozybotError(f"Cannot listen on port {port}: {error.strerror}.") from None
        self._origin = f"http://127.0.0.1:{self._server.server_port}"
        self.start_url = f"{self._origin}/?state={self._state}"

    def __enter__(self) -> Self:
        Thread(target=self._server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        with self._answering:  # Let the last page out.
            self._server.server_close()

    def wait(self) -> str:
        """Where to install the App, once it is registered."""
        try:
            return self._install_url.result(PATIENCE_SECONDS)
        except TimeoutError:
            raise CozybotError(
                "The App was not confirmed within an hour. Run `cozybot setup` again."
            ) from None

    def _respond(self, request: BaseHTTPRequestHandler) -> None:
        with self._answering:
            status, content = self._page(dict(parse_qsl(urlsplit(request.path).query)))
            request.send_response(status)
            request.send_header("Content-Type", "text/html; charset=utf-8")
            request.end_headers()
            request.wfile.write(_PAGE.format(content).encode())

    def _page(self, query: dict[str, str]) -> tuple[HTTPStatus, str]:
        if not secrets.compare_digest(query.get("state", "").encode(), self._state.encode()):
            return HTTPStatus.FORBIDDEN, "<p>Open the address that <code>cozybot setup</code> printed."
        if "code" not in query:
            return HTTPStatus.OK, self._form()
        if not self._install_url.done():
            try:
                self._install_url.set_result(self._convert(query["code"]))
            except Exception as error:
                self._install_url.set_exception(error)
        if failure := self._install_url.exception():
            return HTTPStatus.BAD_GATEWAY, f"<p>{escape(str(failure))}"
        link = escape(self._install_url.result())
        return (
            HTTPStatus.OK,
            f'<p>The App is registered. <a href="{link}">Install it on your repositories.</a>',
        )

    def _form(self) -> str:
        owner = f"/organizations/{quote(self._org, safe='')}" if self._org else ""
        action = f"{self._host.web_url}{owner}/settings/apps/new?state={self._state}"
        document = manifest() | {
            "url": self._public_url,
            "hook_attributes": {"url": f"{self._public_url}/webhook"},
            "redirect_url": f"{self._origin}/registered",
        }
        return (
            "<p>GitHub will ask you to name the App. No other App on that GitHub may have the same name."
            f'<form method="post" action="{escape(action)}">'
            f'<input type="hidden" name="manifest" value="{escape(json.dumps(document))}">'
            "<button autofocus>Continue to GitHub</button></form>"
        )

    def _convert(self, code: str) -> str:
        try:
            app = self._host.call("POST", f"/app-manifests/{quote(code, safe='')}/conversions")
        except CozybotError as error:
            raise CozybotError(
                f"Could not get the App's credentials. {error}\n"
                "Delete the App in GitHub's settings, and run `cozybot setup` again."
            ) from None
        settings = {
            "app_id": app["id"],
            "webhook_secret": app["webhook_secret"],
            "github_url": self._host.api_url,
            "ca_file": self._host.ca_file,
            "public_url": self._public_url,
        }
        self._files.write(app["pem"], settings)
        return f"{app['html_url']}/installations/new"

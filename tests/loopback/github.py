"""The loopback GitHub: routes and records requests, sends webhooks, and fails when told to."""

import hmac
import json
import re
import ssl
import threading
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlencode
from uuid import uuid4

import httpx

from tests.loopback.api import ENDPOINTS, Input, paged
from tests.loopback.auth import INSTALLATION_ID, MANIFEST, Tokens, require_app
from tests.loopback.git_http import serve_git
from tests.loopback.openapi import operations
from tests.loopback.registry import APP_OPERATIONS, NEW_APP_PAGE, Registry
from tests.loopback.repository import Repository
from tests.loopback.wire import RefusedError, Request, Response, json_response, start_server

API = "/api/v3"
CREATE_TOKEN = "apps/create-installation-access-token"
LIST_REPOSITORIES = "apps/list-repos-accessible-to-installation"
GIT = "git"
QUOTA = 5000
DELIVERY_SECONDS = 10
EVENT_PERMISSIONS = {
    "check_run": "checks",
    "check_suite": "checks",
    "issue_comment": "issues",
    "merge_group": "merge_queues",
    "pull_request": "pull_requests",
    "push": "contents",
}


@dataclass(frozen=True)
class Call:
    operation: str
    path: str
    status: int


@dataclass(frozen=True)
class Delivery:
    id: str
    event: str
    payload: dict


class LoopbackGitHub:
    """`violations` lists the requests that break the OpenAPI description; a sound client leaves it empty."""

    def __init__(self, folder: Path, tls: ssl.SSLContext | None = None) -> None:
        self.tokens = Tokens()
        self.calls: list[Call] = []
        self.deliveries: list[Delivery] = []
        self.violations: list[str] = []
        self._folder = folder.absolute()
        self._repositories: dict[str, Repository] = {}
        self._operations = operations(
            frozenset({CREATE_TOKEN, LIST_REPOSITORIES, *APP_OPERATIONS, *ENDPOINTS})
        )
        self._failures: dict[str, deque[tuple[Response, bool]]] = defaultdict(deque)
        self._holds: dict[str, list[tuple[threading.Event, threading.Event]]] = {}
        self._sender = httpx.Client(
            timeout=DELIVERY_SECONDS, trust_env=False, headers={"Connection": "close"}
        )
        self._server = start_server(self._answer, tls)
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"
        self.api_url = self.origin + API
        self.app = Registry(self.origin)
        self._delayed = False
        # Asked for each call: None to let it through, or whether it takes effect before it fails.
        self.chance_failure: Callable[[], bool | None] = lambda: None

    def __enter__(self) -> "LoopbackGitHub":
        return self

    def __exit__(self, *_) -> None:
        self._server.shutdown()
        self._server.server_close()
        self._sender.close()

    def add_repository(self, full_name: str, source: Path) -> Repository:
        """Host a copy of a work tree or bare repository, with the App installed on it."""
        path = self._folder / f"{full_name}.git"
        self._repositories[full_name] = Repository(full_name, source, path, self.origin, self._announce)
        return self._repositories[full_name]

    def uninstall(self, repository: Repository | None = None) -> None:
        """Take the App off one repository, or off the account."""
        context = {"installation": {"id": INSTALLATION_ID}}
        if repository:
            del self._repositories[repository.full_name]
            removed = {"action": "removed", "repositories_removed": [{"id": repository.id}]}
            self._deliver("installation_repositories", context | removed)
        else:
            self._repositories.clear()
            self._deliver("installation", context | {"action": "deleted"})

    def count(self, operation: str) -> int:
        return sum(call.operation == operation for call in self.calls)

    def api_calls(self) -> Counter[str]:
        """The calls that use up the installation's quota."""
        return Counter(call.operation for call in self.calls if call.operation in ENDPOINTS)

    def fail(self, operation: str, status=502, *, headers: dict | None = None, takes_effect=False) -> None:
        """Fail the next call of `operation`. With `takes_effect`, only the answer is lost."""
        self._failures[operation].append(
            (json_response(status, {"message": "Failed"}, headers), takes_effect)
        )

    @contextmanager
    def hold(self, operation: str, times: int = 1) -> Iterator[threading.Event]:
        """Carry out the next calls, set the event, and keep back the answers until the block ends."""
        arrived, released = threading.Event(), threading.Event()
        self._holds[operation] = [(arrived, released)] + [(threading.Event(), released)] * (times - 1)
        try:
            yield arrived
        finally:
            self._holds.pop(operation, None)
            released.set()

    def signed_headers(self, event: str, body: bytes) -> dict[str, str]:
        return {
            "Content-Type": "application/json",
            "X-GitHub-Event": event,
            "X-GitHub-Delivery": str(uuid4()),
            "X-Hub-Signature-256": "sha256="
            + hmac.digest(self.app.webhook_secret.encode(), body, "sha256").hex(),
        }

    def send(self, delivery: Delivery, *, form=False) -> None:
        document = json.dumps(delivery.payload, ensure_ascii=False)
        body = (urlencode({"payload": document}) if form else document).encode()
        headers = self.signed_headers(delivery.event, body) | {"X-GitHub-Delivery": delivery.id}
        if form:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        self._sender.post(self.app.webhook_url, content=body, headers=headers).raise_for_status()

    @contextmanager
    def delayed_webhooks(self) -> Iterator[None]:
        """Only record the deliveries of this block, for `send`."""
        self._delayed = True
        try:
            yield
        finally:
            self._delayed = False

    def _announce(self, event: str, payload: dict) -> None:
        if (
            event in MANIFEST["default_events"]
            and EVENT_PERMISSIONS[event] in MANIFEST["default_permissions"]
        ):
            self._deliver(event, payload)

    def _deliver(self, event: str, payload: dict) -> None:
        delivery = Delivery(str(uuid4()), event, payload)
        self.deliveries.append(delivery)
        if self.app.webhook_url and not self._delayed:
            self.send(delivery)

    def _answer(self, request: Request) -> Response:
        operation, carry_out = self._route(request)
        failures = self._failures[operation]
        failure, takes_effect = failures.popleft() if failures else (None, True)
        if (by_chance := self.chance_failure()) is not None:
            failure, takes_effect = json_response(502, {"message": "Failed"}), by_chance
        try:
            response = carry_out() if takes_effect else None
        except RefusedError as refusal:
            response = refusal.response
        response = failure or response
        self.calls.append(Call(operation, request.path, response.status))
        with suppress(LookupError):
            arrived, released = self._holds[operation].pop()
            arrived.set()
            released.wait()
        return response

    def _route(self, request: Request):
        if match := re.fullmatch(r"/([^/]+/[^/]+)\.git(/info/refs|/git-upload-pack)", request.path):
            return GIT, lambda: self._git(request, *match.groups())
        if request.method == "POST" and re.fullmatch(NEW_APP_PAGE, request.path):
            return "new-app", lambda: self.app.register(request)
        for operation in self._operations if request.path.startswith(API) else ():
            if (path := operation.match(request.method, request.path.removeprefix(API))) is not None:
                return operation.id, lambda: self._rest(request, operation, path)  # noqa: B023
        return "unknown", lambda: self._reject(request, 404, "no such operation")

    def _git(self, request: Request, full_name: str, resource: str) -> Response:
        grant = self.tokens.for_git(request)
        repository = self._repository(full_name)
        grant.require(repository.id, "contents", "read")
        return serve_git(repository.path, resource, request)

    def _rest(self, request: Request, operation, path: dict[str, str]) -> Response:
        try:
            body = json.loads(request.body) if request.body else None
        except ValueError:
            return self._reject(request, 400, "the body is not JSON")
        if problems := operation.problems(path | request.query, body):
            return self._reject(request, 422, "; ".join(problems))
        if operation.id == CREATE_TOKEN:
            return self._create_token(request, int(path["installation_id"]), body or {})
        if operation.id == LIST_REPOSITORIES:
            return self._list_repositories(request)
        if operation.id in APP_OPERATIONS:
            return self.app.answer(operation.id, request, path)
        handler, permission, level = ENDPOINTS[operation.id]
        grant = self.tokens.for_api(request)
        repository = self._repository(f"{path['owner']}/{path['repo']}")
        grant.require(repository.id, permission, level)
        response = handler(repository, Input(self.origin + request.path, path, request.query, body))
        remaining = max(QUOTA - len(self.calls), 1)
        response.headers.update({"X-RateLimit-Limit": str(QUOTA), "X-RateLimit-Remaining": str(remaining)})
        return response

    def _list_repositories(self, request: Request) -> Response:
        reached = self.tokens.for_api(request).repository_ids
        found = [each.json() for each in list(self._repositories.values()) if each.id in reached]
        page, links = paged(Input(self.origin + request.path, {}, request.query, None), found)
        return json_response(200, {"total_count": len(found), "repositories": page}, links)

    def _create_token(self, request: Request, installation_id: int, wanted: dict) -> Response:
        require_app(request)
        if installation_id != INSTALLATION_ID:
            raise RefusedError(404, "Not Found")
        installed = [repository.id for repository in self._repositories.values()]
        repository_ids = wanted.get("repository_ids", installed)
        if not set(repository_ids) <= set(installed):
            raise RefusedError(422, "The App is not installed on one of these repositories")
        token = self.tokens.issue(repository_ids, wanted.get("permissions", MANIFEST["default_permissions"]))
        expiry = datetime.fromtimestamp(self.tokens.issued[token].expires_at, UTC)
        return json_response(201, {"token": token, "expires_at": f"{expiry:%Y-%m-%dT%H:%M:%SZ}"})

    def _repository(self, full_name: str) -> Repository:
        if full_name not in self._repositories:
            raise RefusedError(404, "Not Found")
        return self._repositories[full_name]

    def _reject(self, request: Request, status: int, problem: str) -> Response:
        self.violations.append(f"{request.method} {request.path}: {problem}")
        return json_response(status, {"message": problem})

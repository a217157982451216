"""The App's own settings on GitHub, and the manifest flow that makes them."""

import json
import secrets
from copy import deepcopy
from urllib.parse import parse_qs, urlencode

from tests.loopback.auth import APP_ID, INSTALLATION_ID, MANIFEST, private_key, require_app
from tests.loopback.wire import RefusedError, Request, Response, json_response

NEW_APP_PAGE = r"(/organizations/[^/]+)?/settings/apps/new"
CONVERT = "apps/create-from-manifest"
APP_OPERATIONS = (
    CONVERT,
    "apps/get-authenticated",
    "apps/get-webhook-config-for-app",
    "apps/list-installations",
)
_MANIFEST_KEYS = {
    *("name", "url", "hook_attributes", "redirect_url", "description", "public"),
    *("default_events", "default_permissions"),
}


class Registry:
    def __init__(self, origin: str) -> None:
        self.webhook_url: str | None = None
        self.webhook_secret = secrets.token_hex(20)
        self.access = _access(MANIFEST)
        self.installations = [
            {
                "id": INSTALLATION_ID,
                "account": {"login": "acme"},
                "html_url": f"{origin}/organizations/acme/settings/installations/{INSTALLATION_ID}",
                "suspended_at": None,
                **_access(MANIFEST),
            }
        ]
        self._page = f"{origin}/github-apps/{MANIFEST['name']}"
        self._codes: set[str] = set()

    def register(self, request: Request) -> Response:
        """The browser posts the form, and its user confirms."""
        manifest = json.loads(parse_qs(request.body.decode())["manifest"][0])
        if not {"url", "redirect_url"} <= manifest.keys() <= _MANIFEST_KEYS:
            raise RefusedError(422, "The manifest is invalid")
        self.access, self.webhook_url = _access(manifest), manifest["hook_attributes"]["url"]
        self._codes.add(code := secrets.token_hex(20))
        query = urlencode({"code": code, "state": request.query["state"]})
        return Response(302, b"", {"Location": f"{manifest['redirect_url']}?{query}"})

    def answer(self, operation: str, request: Request, path: dict[str, str]) -> Response:
        app = {
            "id": APP_ID,
            "slug": MANIFEST["name"],
            "html_url": self._page,
            "owner": {"login": "acme"},
            **self.access,
        }
        if operation == CONVERT:
            if path["code"] not in self._codes:
                raise RefusedError(404, "Not Found")
            self._codes.remove(path["code"])
            return json_response(201, app | {"pem": private_key(), "webhook_secret": self.webhook_secret})
        require_app(request)
        answers = {
            "apps/get-authenticated": app,
            "apps/get-webhook-config-for-app": {"url": self.webhook_url, "content_type": "json"},
            "apps/list-installations": self.installations,
        }
        return json_response(200, answers[operation])


def _access(manifest: dict) -> dict:
    return deepcopy({"permissions": manifest["default_permissions"], "events": manifest["default_events"]})

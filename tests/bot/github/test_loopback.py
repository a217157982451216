"""The other tests prove little unless the loopback GitHub refuses what GitHub refuses."""

import time

import httpx
import jwt
import pytest

from tests.loopback.auth import APP_ID, INSTALLATION_ID, private_key


def call(method, url, token, body=None):
    headers = {"Authorization": f"Bearer {token}"}
    return httpx.request(method, url, headers=headers, json=body, trust_env=False).status_code


@pytest.mark.parametrize(
    ("issuer", "seconds", "permissions", "status"),
    [
        (APP_ID, 300, {"contents": "read"}, 201),
        (APP_ID, 300, {"contents": "write"}, 422),
        (APP_ID, 900, {}, 401),
        (APP_ID + 1, 300, {}, 401),
    ],
)
def test_tokens_go_to_the_app_within_its_manifest(github, issuer, seconds, permissions, status):
    now = int(time.time())
    proof = jwt.encode({"iss": str(issuer), "iat": now - 60, "exp": now + seconds}, private_key(), "RS256")
    url = f"{github.api_url}/app/installations/{INSTALLATION_ID}/access_tokens"

    assert call("POST", url, proof, {"permissions": permissions}) == status


def test_a_token_is_held_to_its_repository_and_permissions(github, hosted, source):
    other = github.add_repository("acme/other", source.path)
    token = github.tokens.issue([hosted.id], {"pull_requests": "read"})
    hosted.open_pull("topic")
    refs = f"{hosted.clone_url}/info/refs?service=git-upload-pack"

    assert call("GET", f"{hosted.url}/pulls", token) == 200
    assert call("GET", f"{other.url}/pulls", token) == 404
    assert call("POST", f"{hosted.url}/issues/1/comments", token, {"body": "hello"}) == 403
    assert httpx.get(refs, trust_env=False).status_code == 401
    assert httpx.get(refs, auth=("x-access-token", token), trust_env=False).status_code == 403


@pytest.mark.parametrize(
    ("fields", "violations"),
    [
        ({"conclusion": "fine"}, 1),
        ({"output": {"summary": "no title"}}, 1),
        ({"externalId": "1"}, 1),
        ({"output": {"title": "Counted in bytes", "summary": "é" * 40_000}}, 0),
        ({"head_sha": "f" * 40}, 0),
    ],
)
def test_an_invalid_check_run_is_refused(github, hosted, app, repository, fields, violations):
    body = {"name": "cozybot", "head_sha": hosted.resolve("topic"), **fields}

    assert call("POST", f"{hosted.url}/check-runs", app.token(repository), body) == 422
    assert len(github.violations) == violations
    github.violations.clear()

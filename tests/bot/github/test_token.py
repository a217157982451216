import json
import time
from datetime import UTC, datetime, timedelta

import httpx
import pytest

from bot.errors import CozybotError
from bot.github.app import App
from bot.github.errors import TransientError
from bot.github.host import Host
from bot.github.model import Repository
from tests.loopback.auth import private_key

API = "http://127.0.0.1/api/v3"
REPOSITORY = Repository(5, "acme/platform", 9)


@pytest.fixture
def app():
    return App(1, private_key(), Host(API))


@pytest.fixture
def minting(respx_mock):
    return respx_mock.post(f"{API}/app/installations/9/access_tokens")


def grant(token, minutes=60):
    expiry = datetime.now(UTC) + timedelta(minutes=minutes)
    return httpx.Response(201, json={"token": token, "expires_at": f"{expiry:%Y-%m-%dT%H:%M:%SZ}"})


def test_each_repository_has_a_token_of_its_own(app, minting):
    minting.side_effect = [grant("first"), grant("second")]
    other = Repository(6, "acme/other", 9)

    assert [app.token(each) for each in (REPOSITORY, other, REPOSITORY)] == ["first", "second", "first"]
    assert [json.loads(call.request.content)["repository_ids"] for call in minting.calls] == [[5], [6]]


def test_a_token_is_renewed_before_it_expires(app, minting):
    minting.side_effect = [grant("old", minutes=5), grant("new")]

    assert [app.token(REPOSITORY), app.token(REPOSITORY)] == ["old", "new"]


@pytest.mark.parametrize(
    ("answer", "wait"),
    [
        (httpx.ConnectError("refused"), 0),
        (httpx.Response(502, text="<html>"), 0),
        (httpx.Response(429), 60),
        (httpx.Response(403, headers={"Retry-After": "7"}), 7),
        (httpx.Response(403, json={"message": "A secondary rate limit applies"}), 60),
    ],
)
def test_a_passing_failure_says_how_long_to_wait(app, minting, answer, wait):
    minting.side_effect = [answer]

    with pytest.raises(TransientError) as failure:
        app.token(REPOSITORY)
    assert failure.value.retry_after == wait


def test_a_spent_quota_waits_for_its_reset(app, minting):
    minting.respond(
        403, headers={"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": f"{time.time() + 900:.0f}"}
    )

    with pytest.raises(TransientError) as failure:
        app.token(REPOSITORY)
    assert failure.value.retry_after == pytest.approx(900, abs=30)


@pytest.mark.parametrize("status", [403, 404, 422])
def test_a_lasting_refusal_is_not_retried(app, minting, status):
    minting.respond(status, json={"message": "Suspended"})

    with pytest.raises(CozybotError, match=f"{status}.*Suspended") as failure:
        app.token(REPOSITORY)
    assert not isinstance(failure.value, TransientError)

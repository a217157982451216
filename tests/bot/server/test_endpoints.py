import socket

import pytest

from bot.server.web import MAX_BODY_BYTES
from tests.loopback.github import QUOTA


def test_health_and_metrics(server, github):
    ignored = server.metric("cozybot_deliveries_total", outcome="ignored")

    ping = server.http.post("/webhook", content=b"{}", headers=github.signed_headers("ping", b"{}"))

    assert (ping.status_code, ping.json()) == (200, {"status": "ignored"})
    assert server.metric("cozybot_deliveries_total", outcome="ignored") == ignored + 1
    assert server.http.get("/healthz").json() == {"status": "ok"}


def test_a_form_delivery_is_checked(server, github, hosted):
    with github.delayed_webhooks():
        pull = hosted.open_pull("edit_readme")
    github.send(github.deliveries[-1], form=True)
    server.wait_until_idle()

    assert [run.conclusion for run in pull.checks] == ["success"]


def test_metrics_follow_a_check(server, hosted):
    def figures():
        cache = (server.metric("cozybot_render_cache_total", result=each) for each in ("hit", "miss"))
        return server.metric("cozybot_verdict_seconds_count"), *cache

    pull = hosted.open_pull("add_edge")
    server.wait_until_idle()
    verdicts, hits, misses = figures()
    pull.rerun_check()
    server.wait_until_idle()
    after = figures()

    assert (after[0], after[1] > hits, after[2]) == (verdicts + 1, True, misses)
    assert 0 < server.metric("cozybot_github_quota_remaining", owner="acme") < QUOTA


def test_the_signature_is_checked_before_the_payload_is_read(server, github):
    for_another_body = github.signed_headers("pull_request", b"{}")

    for headers in ({}, for_another_body):
        assert server.http.post("/webhook", content=b"{", headers=headers).status_code == 401


@pytest.mark.parametrize(
    ("body", "without", "cause"),
    [
        (b"{", None, "truncated"),
        (b'{"action": "opened"}', None, "installation"),
        (b"{}", "X-GitHub-Delivery", "X-GitHub-Delivery"),
        (b"{}", "X-GitHub-Event", "X-GitHub-Event"),
    ],
)
def test_a_malformed_delivery_gets_one_clear_message(server, github, body, without, cause):
    headers = github.signed_headers("pull_request", body)
    headers.pop(without, None)
    logged = len(server.log)

    answer = server.http.post("/webhook", content=body, headers=headers)

    assert answer.status_code == 400
    assert cause in answer.json()["detail"]
    assert "Traceback" not in server.log[logged:]


@pytest.mark.parametrize("framing", ["declared", "chunked"])
def test_an_oversized_body_is_refused_before_its_end(server, framing):
    size = MAX_BODY_BYTES + 1
    unfinished = {
        "declared": f"Content-Length: {size}\r\n\r\n",
        "chunked": f"Transfer-Encoding: chunked\r\n\r\n{size:x}\r\n{'x' * size}",
    }[framing]

    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(f"POST /webhook HTTP/1.1\r\nHost: localhost\r\n{unfinished}".encode())
        assert connection.recv(12) == b"HTTP/1.1 413"

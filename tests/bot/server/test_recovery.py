"""The check concludes, and nothing is posted twice, whatever goes wrong."""

import shutil
import signal
import time

import pytest

from tests.loopback.github import CREATE_TOKEN, GIT


def outcome(pull):
    return [run.conclusion for run in pull.checks], len(pull.reviews)


def test_a_repeated_delivery_runs_once(server, github, hosted):
    pull = hosted.open_pull("depend_on_optional")
    github.send(github.deliveries[-1])
    server.wait_until_idle()
    github.send(github.deliveries[-1])
    server.wait_until_idle()

    assert outcome(pull) == (["failure"], 1)
    assert github.count("checks/list-for-ref") == 1


def test_a_lost_answer_at_every_step_posts_nothing_twice(server, github, hosted):
    retries = server.metric("cozybot_retries_total")
    for operation in (CREATE_TOKEN, "checks/create", GIT, "checks/update", "issues/create-comment"):
        github.fail(operation, 502, takes_effect=True)

    pull = hosted.open_pull("add_edge")
    server.wait_until_idle()

    assert outcome(pull) == (["success"], 1)
    assert server.metric("cozybot_retries_total") == retries + 5


def test_a_rate_limit_is_waited_out(server, github, hosted):
    github.fail("pulls/get", 429, headers={"Retry-After": "2"})
    start = time.monotonic()

    with github.hold("checks/create") as started:
        pull = hosted.open_pull("edit_readme")
        assert started.wait(30)
        assert time.monotonic() - start >= 2
    server.wait_until_idle()

    assert outcome(pull) == (["success"], 0)


def test_a_head_ref_that_lags_is_fetched_again(server, github, hosted):
    with github.delayed_webhooks():
        pull = hosted.open_pull("edit_readme")
    hosted.set_ref("refs/pull/1/head", "depend_on_optional")
    retries = server.metric("cozybot_retries_total")

    github.send(github.deliveries[-1])
    server.wait_for(lambda: server.metric("cozybot_retries_total") > retries)
    hosted.set_ref("refs/pull/1/head", "edit_readme")
    server.wait_until_idle()

    assert outcome(pull) == (["success"], 0)


def test_a_locked_conversation_does_not_hold_up_the_check(server, github, hosted):
    with github.delayed_webhooks():
        pull = hosted.open_pull("depend_on_optional")
    pull.locked = True
    github.send(github.deliveries[-1])
    server.wait_until_idle()

    assert outcome(pull) == (["failure"], 0)
    assert len(pull.checks[0].annotations) == 1


def test_a_crash_is_a_failure_with_a_reason_and_replaces_the_review(server, hosted):
    pull = hosted.open_pull("add_edge")
    server.wait_until_idle()
    folder = server.data_dir / "repositories" / str(hosted.id)
    shutil.rmtree(folder)
    folder.touch()

    pull.rerun_check()
    server.wait_until_idle()

    assert outcome(pull) == (["success", "failure"], 1)
    assert "cozybot crashed: NotADirectoryError" in pull.checks[-1].summary
    assert "cozybot crashed" in pull.reviews[0].body


@pytest.mark.parametrize("operation", ["checks/create", "issues/create-comment", "pulls/create-review"])
def test_jobs_resume_after_kill_9(server, github, hosted, operation):
    with github.hold(operation) as posted:
        pull = hosted.open_pull("depend_on_optional")
        assert posted.wait(60)
        pull.comment("alice", "/cozy check")
        server.kill()
    server.start()
    server.wait_until_idle()

    assert outcome(pull) == (["failure", "failure"], 1)
    assert len(pull.line_comments) == 1


def test_ctrl_c_does_not_wait_for_a_job_and_does_not_lose_it(server, github, hosted):
    with github.hold("checks/create") as posted:
        pull = hosted.open_pull("edit_readme")
        assert posted.wait(60)
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(10) == -signal.SIGINT
    server.kill()
    server.start()
    server.wait_until_idle()

    assert outcome(pull) == (["success"], 0)


def test_no_credential_is_stored_or_logged(server, github, hosted):
    github.fail(GIT, 500)
    hosted.open_pull("add_edge")
    server.wait_until_idle()

    files = [file for file in server.data_dir.rglob("*") if file.is_file()]
    written = server.log.encode() + b"".join(file.read_bytes() for file in files)
    assert [
        secret for secret in (github.app.webhook_secret, *github.tokens.issued) if secret.encode() in written
    ] == []

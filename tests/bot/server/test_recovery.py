"""The check concludes, and nothing is posted twice, whatever goes wrong."""

import resource
import signal
import time
from pathlib import Path

import httpx
import pytest

from bot.server.attempt import ATTEMPTS_TO_JUDGE, BRIEF_PAUSES, DELAYS
from tests.loopback.auth import INSTALLATION_ID
from tests.loopback.github import CREATE_TOKEN, GIT


def stored(hosted):
    return {"id": hosted.id, "full_name": hosted.full_name, "installation_id": INSTALLATION_ID}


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


def test_a_rate_limit_is_waited_out_without_holding_a_worker(server, github, hosted):
    github.fail("pulls/get", 429, headers={"Retry-After": "3"})
    start = time.monotonic()

    with github.hold("checks/create") as started:
        pull = hosted.open_pull("edit_readme")
        server.wait_for(lambda: server.metric("cozybot_queue_depth", state="retrying") == 1)
        server.wait_for(lambda: not server.metric("cozybot_queue_depth", state="running"))
        assert started.wait(30)
        assert time.monotonic() - start >= 3
    server.wait_until_idle()

    assert outcome(pull) == (["success"], 0)


def test_when_the_tries_run_out_the_check_says_why_and_the_next_catch_up_mends_it(server, github, hosted):
    with github.delayed_webhooks():
        pull = hosted.open_pull("edit_readme")
    check = {"kind": "pull", "repository": stored(hosted), "number": 1}
    abandoned = server.metric("cozybot_abandoned_jobs_total")

    for operation, attempt in (("pulls/get", len(DELAYS)), (GIT, ATTEMPTS_TO_JUDGE - 1)):
        for _ in range(len(BRIEF_PAUSES) + 1):
            github.fail(operation)
        server.store_job(check, attempt=attempt)
        server.wait_until_idle()
    assert server.metric("cozybot_abandoned_jobs_total") == abandoned + 1
    assert pull.conclusions == ["failure"]
    assert "Could not fetch" in pull.checks[0].summary

    server.store_job({"kind": "survey"})
    server.wait_until_idle()
    assert pull.conclusions == ["failure", "success"]


def test_missed_webhooks_are_made_up_for_once(server, github, hosted):
    checked, closed, deleted = map(hosted.open_pull, ("edit_readme", "tolerate_everything", "main"))
    server.wait_until_idle()
    server.kill()
    with github.delayed_webhooks():
        missed = hosted.open_pull("depend_on_optional")
        closed.close()
    del hosted.pulls[deleted.number]
    server.start()
    server.wait_until_idle()
    assert [outcome(each) for each in (checked, missed)] == [(["success"], 0), (["failure"], 1)]

    github.calls.clear()
    server.store_job({"kind": "survey"})
    server.wait_until_idle()
    assert github.api_calls() == {"pulls/list": 1}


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


def test_a_damaged_mirror_or_cache_costs_no_verdict(server, hosted):
    pull = hosted.open_pull("depend_on_optional")
    folder = server.data_dir / "repositories" / str(hosted.id)
    for pattern in ("mirror.git/objects/**/*", "**/*"):
        server.wait_until_idle()
        for file in filter(Path.is_file, folder.glob(pattern)):
            file.chmod(0o600)
            file.write_bytes(file.read_bytes()[:20] + b"rubbish")
        pull.rerun_check()
    server.wait_until_idle()

    assert [(run.conclusion, "acme.backup" in run.summary) for run in pull.checks] == [("failure", True)] * 3


def test_a_disk_that_takes_no_writes_refuses_new_webhooks_and_loses_no_old_one(server, github, hosted):
    def limit_files(size):
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    retries = server.metric("cozybot_retries_total")
    try:
        with github.hold("checks/create") as started:
            pull = hosted.open_pull("depend_on_optional")
            assert started.wait(30)
            limit_files(0)
        with pytest.raises(httpx.HTTPStatusError, match="503"):
            pull.announce("labeled")
        server.wait_for(lambda: server.metric("cozybot_retries_total") > retries + len(BRIEF_PAUSES))
    finally:
        limit_files(resource.RLIM_INFINITY)
    server.wait_until_idle()

    assert outcome(pull) == (["failure"], 1)
    assert "acme.backup" in pull.checks[0].summary


@pytest.mark.parametrize("operation", ["issues/create-comment", "pulls/create-review"])
def test_jobs_resume_after_kill_9(server, github, hosted, operation):
    with github.hold(operation) as posted:
        pull = hosted.open_pull("depend_on_optional")
        assert posted.wait(60)
        server.kill()
    server.start()
    server.wait_until_idle()

    assert outcome(pull) == (["failure"], 1)
    assert len(pull.line_comments) == 1


def test_a_run_that_ctrl_c_leaves_on_an_old_head_is_concluded(server, github, hosted):
    with github.hold("checks/create") as posted:
        pull = hosted.open_pull("add_edge")
        assert posted.wait(60)
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(10) == -signal.SIGINT
    server.kill()
    (leftover := server.data_dir / "scratch" / "leftover").touch()
    with github.delayed_webhooks():
        pull.push("edit_readme")
    server.start()
    server.wait_until_idle()

    assert [run.conclusion for run in hosted.check_runs] == ["cancelled", "success"]
    assert not leftover.exists()


def test_sigterm_lets_a_running_job_finish(server, github, hosted):
    with github.hold("checks/create") as posted:
        pull = hosted.open_pull("depend_on_optional")
        assert posted.wait(60)
        server.process.terminate()
        server.wait_for(lambda: "stopping" in server.log)
    status, finished, scratch = (
        server.process.wait(30),
        outcome(pull),
        list(server.data_dir.glob("scratch/*")),
    )
    server.kill()
    server.start()

    assert (status, finished, scratch) == (0, (["failure"], 1), [])

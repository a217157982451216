"""The newest run on the newest commit is right, whatever happens to the pull request."""

import time

import pytest

from bot.server.queue import LANES
from tests.sample import faults


def test_a_new_base_gets_a_new_verdict(server, hosted):
    pull = hosted.open_pull("depend_on_optional")
    server.wait_until_idle()
    pull.retarget("depend_on_optional")
    server.wait_until_idle()

    assert pull.conclusions == ["failure", "success"]


def test_each_way_to_ask_again_adds_a_run_and_leaves_the_comment(server, github, hosted):
    pull = hosted.open_pull("depend_on_optional")
    server.wait_until_idle()

    for ask in (pull.rerun_check, pull.rerun_suite, lambda: pull.announce("ready_for_review")):
        ask()
        server.wait_until_idle()

    assert pull.conclusions == ["failure"] * 4
    assert (github.count("issues/create-comment"), github.count("issues/update-comment")) == (1, 0)


def test_a_burst_of_pushes_is_one_check_of_the_last(server, github, hosted):
    with github.delayed_webhooks():
        pull = hosted.open_pull("main")
    with github.hold("checks/create") as busy:
        # It takes the lane, so that the burst does not depend on the speed of this machine.
        with github.delayed_webhooks():
            blocker = [hosted.open_pull("tolerate_everything") for _ in range(LANES)][-1]
        blocker.announce("opened")
        assert busy.wait(30)
        for head in ("add_edge", "edit_readme", "add_edge", "depend_on_optional"):
            pull.push(head)
    server.wait_until_idle()

    runs = [run for run in hosted.check_runs if run.external_id.startswith("1:")]
    assert [(run.head_sha, run.conclusion) for run in runs] == [(pull.head, "failure")]


def test_a_late_webhook_checks_the_pull_request_as_it_is_now(server, github, hosted):
    with github.delayed_webhooks():
        pushed, closed = hosted.open_pull("depend_on_optional"), hosted.open_pull("add_edge")
        openings = github.deliveries[-2:]
        pushed.push("edit_readme")
        closed.close()
    for opening in openings:
        github.send(opening)
    server.wait_until_idle()

    assert [(run.head_sha, run.conclusion) for run in hosted.check_runs] == [(pushed.head, "success")]


def test_a_push_during_a_job_waits_its_turn_and_supersedes_it(server, github, hosted):
    with github.hold("checks/create") as started:
        pull = hosted.open_pull("depend_on_optional")
        assert started.wait(30)
        pull.push("edit_readme")
        assert [server.metric("cozybot_queue_depth", state=each) for each in ("running", "waiting")] == [1, 1]
    server.wait_until_idle()

    assert [run.conclusion for run in hosted.check_runs] == ["cancelled", "success"]
    assert pull.comments == []


@pytest.mark.parametrize("kind", ["draft", "fork"])
def test_drafts_and_forks_are_checked_and_can_be_run_again(server, hosted, kind):
    pull = hosted.open_pull("depend_on_optional", **{kind: True})
    server.wait_until_idle()
    pull.rerun_check()
    server.wait_until_idle()

    assert pull.conclusions == ["failure", "failure"]


def test_a_force_push_back_to_an_old_commit_is_checked_again(server, hosted):
    pull = hosted.open_pull("depend_on_optional")
    for head in ("edit_readme", "depend_on_optional"):
        server.wait_until_idle()
        pull.push(head)
    server.wait_until_idle()

    assert pull.conclusions == ["failure", "failure"]
    assert "acme.backup" in pull.reviews[0].body


def test_a_run_that_ends_after_a_push_comments_nothing(server, github, hosted):
    with github.hold("checks/update") as concluded:
        pull = hosted.open_pull("depend_on_optional")
        assert concluded.wait(60)
        pull.push("edit_readme")
    server.wait_until_idle()

    assert (pull.conclusions, pull.comments, pull.line_comments) == (["success"], [], [])


def test_two_pull_requests_on_one_commit_pass_only_together(server, hosted):
    failing = hosted.open_pull("depend_on_optional")
    passing = hosted.open_pull("depend_on_optional", base="depend_on_optional", base_branch="staging")
    server.wait_until_idle()
    assert passing.conclusions[-1] == "failure"

    passing.comment("alice", "/cozy check")
    server.wait_until_idle()
    assert (passing.checks[-1].conclusion, passing.checks[-1].title[:3]) == ("failure", "#1:")
    assert passing.reviews == []

    failing.close()
    server.wait_until_idle()
    assert passing.conclusions[-1] == "success"

    failing.reopen()
    server.wait_until_idle()
    assert passing.conclusions[-1] == "failure"

    failing.push("edit_readme")
    server.wait_until_idle()
    assert passing.conclusions[-1] == "success"


def test_a_push_to_the_base_publishes_only_the_verdicts_that_it_changes(server, github, hosted, commit):
    affected = hosted.open_pull(commit(lambda sample: sample.depend("certs", on="dashboard")), base="main")
    server.wait_until_idle()
    bystander = hosted.open_pull("edit_readme")
    server.wait_until_idle()
    assert (affected.conclusions, bystander.conclusions) == (["failure"], ["success"])
    github.calls.clear()

    hosted.push("unrelated", "add_edge")
    server.wait_until_idle()
    assert github.calls == []

    hosted.push("main", "tolerate_everything")
    server.wait_until_idle()
    assert github.api_calls() == {"pulls/get": 2}

    hosted.push("main", affected.head)
    server.wait_until_idle()
    assert (affected.conclusions, bystander.conclusions) == (["failure", "success"], ["success"])


def test_a_push_to_the_base_can_break_a_sound_pull_request(server, hosted, commit):
    pull = hosted.open_pull("add_edge")
    server.wait_until_idle()
    hosted.push("main", commit(lambda sample: sample.depend("engine", on="dashboard")))
    server.wait_until_idle()

    assert pull.conclusions == ["success", "failure"]
    assert "graph/cycle" in pull.reviews[0].body


def test_a_merge_group_is_checked_on_its_own_commit_with_the_waivers(server, github, hosted, commit):
    hosted.permissions["will"] = "write"
    pull = hosted.open_pull("depend_on_optional")
    server.wait_until_idle()
    merged = commit(faults.depend_on_optional, start="edit_readme")
    github.calls.clear()

    pull.enqueue(merged, base="edit_readme")
    server.wait_until_idle()
    assert set(github.api_calls()) == {"pulls/get", "checks/list-for-ref", "checks/create", "checks/update"}

    pull.comment("will", "/cozy waive graph/missing-package It is enabled everywhere.")
    server.wait_until_idle()
    pull.enqueue(merged, base="edit_readme")
    server.wait_until_idle()

    runs = hosted.checks_on(merged)
    assert [(run.name, run.conclusion) for run in runs] == [("cozybot", "failure"), ("cozybot", "success")]


def test_a_label_exempts_a_pull_request_in_the_queue_too(server, hosted, commit):
    config = "policy: {exemptLabels: [chore]}\nreview: {levels: {policy/release-note: error}}\n"
    base = commit(lambda sample: sample.write(".cozybot.yaml", config))
    head = commit(faults.tolerate_everything, start=base)
    pull = hosted.open_pull(head, base=base)
    server.wait_until_idle()
    pull.label("chore")
    server.wait_until_idle()
    pull.enqueue(head, base=base)
    server.wait_until_idle()
    assert [run.conclusion for run in hosted.checks_on(head)] == ["failure", "success", "success"]


def test_a_merge_group_that_is_gone_is_cancelled(server, github, hosted):
    with github.delayed_webhooks():
        merged = hosted.open_pull("add_edge").enqueue("add_edge", base="main")
    hosted.delete_ref(github.deliveries[-1].payload["merge_group"]["head_ref"])
    github.send(github.deliveries[-1])
    server.wait_until_idle()

    assert [run.conclusion for run in hosted.checks_on(merged)] == ["cancelled"]


def test_a_fork_can_wait_for_a_writer_at_each_commit(server, github, hosted, commit):
    hosted.permissions["will"] = "write"
    base = commit(lambda sample: sample.write(".cozybot.yaml", "review:\n  renderForks: false\n"))
    lifts_the_rule = commit(lambda sample: sample.remove(".cozybot.yaml"), start=base)
    fork, own = hosted.open_pull(lifts_the_rule, base=base, fork=True), hosted.open_pull("edit_readme")
    for login in ("alice", "will"):
        server.wait_until_idle()
        fork.comment(login, "/cozy check")
    server.wait_until_idle()
    assert fork.conclusions == ["action_required", "action_required", "success"]
    assert own.conclusions == ["success"]

    with github.delayed_webhooks():
        fork.comment("will", "/cozy check")
    late = github.deliveries[-1]
    time.sleep(1)  # GitHub dates a comment to the second.
    fork.push("add_edge")
    server.wait_until_idle()
    github.send(late)
    server.wait_until_idle()
    assert fork.conclusions == ["action_required", "action_required"]

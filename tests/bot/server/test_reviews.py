"""From a webhook to the check and the comment, through the real server."""

import pytest

from tests.sample import Sample


def conclusions(pull):
    return [run.conclusion for run in pull.checks]


def test_a_fault_fails_the_check_and_its_fix_updates_the_same_comment(server, hosted):
    pull = hosted.open_pull("depend_on_optional")
    server.wait_until_idle()

    [check], [review] = pull.checks, pull.reviews
    assert (check.name, check.conclusion) == ("cozybot", "failure")
    assert "acme.backup" in check.summary
    assert "acme.backup" in review.body

    pull.push("edit_readme")
    server.wait_until_idle()

    assert conclusions(pull) == ["success"]
    assert pull.reviews == [review]
    assert "acme.backup" not in review.body


@pytest.mark.parametrize(
    ("branch", "comments"), [("edit_readme", 0), ("add_edge", 1), ("tolerate_everything", 1)]
)
def test_a_sound_change_passes_and_gets_a_comment_only_if_noteworthy(server, hosted, branch, comments):
    pull = hosted.open_pull(branch)
    server.wait_until_idle()

    assert conclusions(pull) == ["success"]
    assert len(pull.comments) == comments


def test_a_new_base_gets_a_new_verdict(server, hosted):
    pull = hosted.open_pull("depend_on_optional")
    server.wait_until_idle()
    pull.retarget("depend_on_optional")
    server.wait_until_idle()

    assert conclusions(pull) == ["failure", "success"]


def test_each_way_to_ask_again_adds_a_run_and_leaves_the_comment(server, github, hosted):
    pull = hosted.open_pull("depend_on_optional")
    server.wait_until_idle()

    pull.rerun_check()
    pull.rerun_suite()
    pull.announce("ready_for_review")
    pull.announce("reopened")
    server.wait_until_idle()

    assert conclusions(pull) == ["failure"] * 5
    assert (github.count("issues/create-comment"), github.count("issues/update-comment")) == (1, 0)


def test_the_command_is_for_the_author_and_writers(server, github, hosted):
    hosted.permissions = {"will": "write", "rita": "read", "helper[bot]": "write"}
    with github.delayed_webhooks():
        pull = hosted.open_pull("edit_readme", author="alice")

    for login in ("rita", "stranger", "helper[bot]"):
        pull.comment(login, "/cozy check")
    pull.comment("alice", "> /cozy check")
    server.wait_until_idle()
    assert conclusions(pull) == []

    pull.comment("alice", "/cozy check")
    pull.comment("will", "Once more.\r\n/Cozy Check\r\n")
    server.wait_until_idle()
    assert conclusions(pull) == ["success", "success"]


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
        assert server.metric("cozybot_unfinished_jobs") == 2
    server.wait_until_idle()

    assert [run.conclusion for run in hosted.check_runs] == ["cancelled", "success"]
    assert pull.comments == []


def test_a_repository_without_a_platform_fails_with_the_reason(server, github, tmp_path):
    sample = Sample(tmp_path / "empty")
    sample.git("rm", "-r", ".")
    sample.write("README.md", "Nothing here.\n")
    sample.commit()
    sample.branch("topic")
    sample.write("README.md", "Still nothing.\n")
    pull = github.add_repository("acme/empty", sample.path).open_pull(sample.commit())
    server.wait_until_idle()

    [check] = pull.checks
    assert (check.conclusion, check.title) == ("failure", "Could not check this pull request")
    assert "platform" in check.summary
    assert "crashed" not in check.summary

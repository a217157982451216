"""Each command, from the comment to the answer, through the real server."""

import re

import pytest

from bot.server.commander import MOST_OF_ONE_PERSON
from rules.catalog import RULES
from tests.sample import faults


@pytest.fixture
def pull(server, github, hosted):
    hosted.permissions = {"will": "write", "rita": "read", "helper[bot]": "write"}
    pull = hosted.open_pull("depend_on_optional", author="alice")
    server.wait_until_idle()
    github.calls.clear()
    return pull


@pytest.fixture
def say(server, pull):
    """Comments, and gives the bot's reply, if any."""

    def say(login, text):
        before = len(pull.replies)
        pull.comment(login, text)
        server.wait_until_idle()
        return "".join(reply.body for reply in pull.replies[before:])

    return say


def finding_id(pull):
    return re.search(r"id `(\w+)`", pull.reviews[0].body)[1]


def test_check_is_for_the_author_and_writers(pull, say):
    for login in ("rita", "stranger"):
        assert "is for the pull request's author and people with write access" in say(login, "/cozy check")
    assert pull.conclusions == ["failure"]

    assert say("alice", "/cozy check") + say("will", "Once more.\r\n/Cozy Check\r\n") == ""
    assert pull.conclusions == ["failure"] * 3

    pull.close()
    assert "needs an open pull request" in say("will", "/cozy check")


def test_a_repeat_check_edits_and_creates_no_comment(github, say):
    say("alice", "/cozy check")

    assert github.api_calls() == {
        "reactions/create-for-issue-comment": 1,
        "pulls/get": 3,
        "checks/list-for-ref": 1,
        "checks/create": 1,
        "checks/update": 1,
        "issues/list-comments": 1,
        "pulls/list-review-comments": 1,
    }


def test_bots_and_quotations_cost_no_call(github, say):
    say("helper[bot]", "/cozy help")
    say("alice", "> /cozy check\n\n```\n/cozy help\n```")

    assert github.calls == []


def test_it_reacts_and_answers_while_a_check_is_running(server, github, pull):
    with github.hold("checks/create") as started:
        pull.rerun_check()
        assert started.wait(30)
        comment = pull.comment("stranger", "/cozy help")
        [reply] = server.wait_for(lambda: pull.replies)

    assert comment.reactions == ["eyes"]
    assert re.findall(r"`/cozy (\w+)", reply.body) == ["check", "backport", "explain", "waive", "help"]


def test_a_refused_reaction_and_a_lost_answer_leave_one_reply(github, pull, say):
    github.fail("reactions/create-for-issue-comment", 403)
    github.fail("issues/create-comment", 502, takes_effect=True)
    say("rita", "/cozy help")

    assert len(pull.replies) == 1


def test_only_writers_are_answered_past_the_hourly_limit(server, pull):
    for login in ("stranger", "will"):
        for _ in range(MOST_OF_ONE_PERSON + 1):
            pull.comment(login, "/cozy help")
        server.wait_until_idle()

    assert len(pull.replies) == 2 * MOST_OF_ONE_PERSON + 1
    assert [each.author for each in pull.comments if not each.app_id and not each.reactions] == ["stranger"]


def test_explain_and_typos(say):
    page = next(rule.page for rule in RULES if rule.id == "graph/cycle").strip()

    assert page in say("rita", "/cozy explain `graph/cycle`")
    assert page in say("rita", "/cozy explain Cycle")
    assert "Did you mean `/cozy explain graph/cycle`?" in say("rita", "/cozy explain graph/cylce")
    assert "`graph/cycle`, " in say("rita", "/cozy explain")
    assert "Did you mean `/cozy check`?" in say("rita", "/cozy chekc")
    assert "There is no command `/cozy @org/team'<b>`." in say("rita", "/cozy @org/team`<b>")


def test_waiving_needs_write_access_a_finding_and_a_reason(pull, say):
    found = finding_id(pull)

    for login in ("alice", "rita"):
        assert "is for people with write access" in say(login, f"/cozy waive {found} Trust me.")
    assert f"- `{found}`: `graph/missing-package`" in say("will", "/cozy waive 123 No such thing.")
    assert "needs a reason" in say("will", f"/cozy waive {found}")
    say("alice", "/cozy check")
    assert pull.conclusions == ["failure", "failure"]


def test_a_waiver_is_shown_survives_a_rebase_and_lapses(server, hosted, pull, say, commit):
    say("will", f"/cozy waive `{finding_id(pull)}` Every cluster enables it.")
    assert pull.conclusions == ["failure", "success"]
    for text in (pull.reviews[0].body, pull.line_comments[0].body):
        assert "will" in text
        assert "Every cluster enables it." in text

    hosted.set_ref("refs/heads/main", "edit_readme")
    pull.push(commit(faults.depend_on_optional, start="edit_readme"))
    server.wait_until_idle()
    assert pull.conclusions == ["success"]

    other = hosted.open_pull("depend_on_optional")
    pull.push(commit(lambda sample: sample.depend("engine", on="backup"), start=pull.head))
    server.wait_until_idle()
    assert (pull.conclusions, other.conclusions[-1]) == (["failure"], "failure")
    assert "Every cluster enables it." not in pull.reviews[0].body


def test_backport_adds_targets_that_later_checks_keep(server, hosted, pull, say):
    for branch in ("release-1.9", "release-1.10", "stable"):
        hosted.set_ref(f"refs/heads/{branch}", "main")

    assert "write access" in say("rita", "/cozy backport")
    assert "There is no branch `relase-1.9`" in say("alice", "/cozy backport relase-1.9")
    assert say("alice", "/cozy backport\n/cozy backport stable") == ""
    pull.push("edit_readme")
    server.wait_until_idle()

    review = pull.reviews[0].body
    assert [name in review for name in ("`release-1.10`", "`stable`", "`release-1.9`")] == [True, True, False]


def test_backport_says_when_there_is_no_release_branch(pull, say):
    say("alice", "/cozy backport")

    assert "no release branches" in pull.reviews[0].body

import pytest

from bot.github.model import Repository
from bot.server import ahead
from tests.loopback.github import LoopbackGitHub
from tests.loopback.server import Server


@pytest.fixture
def alone(tmp_path, platform):
    """A server and a repository that no other test's pushes reach."""
    with LoopbackGitHub(tmp_path / "github") as github, Server(github, tmp_path / "server") as server:
        yield github, server, github.add_repository("acme/platform", platform.path)


def test_a_check_finds_its_pushed_base_in_the_cache(alone, commit):
    github, server, hosted = alone
    hosted.push("topic", "add_edge")
    server.wait_until_idle()
    hosted.push("main", "tolerate_everything")
    server.wait_for(lambda: server.metric("cozybot_rendered_ahead_total"))
    # One fetch, for the default branch alone.
    assert (sum(call.path.endswith("/info/refs") for call in github.calls), github.api_calls()) == (1, {})

    pull = hosted.open_pull(commit(lambda sample: sample.write("packages/NOTES", "x"), "tolerate_everything"))
    server.wait_until_idle()

    hits, misses = (server.metric("cozybot_render_cache_total", result=each) for each in ("hit", "miss"))
    assert (pull.conclusions, hits > 0, misses) == (["success"], True, 0)


def test_another_base_is_rendered_too_after_a_push_that_could_not_be(alone, commit):
    _, server, hosted = alone
    hosted.push("main", commit(lambda sample: sample.remove("packages")))
    server.wait_for(lambda: "main of acme/platform was not rendered ahead" in server.log)
    hosted.open_pull("edit_readme", base="main", base_branch="stable").close()
    server.wait_until_idle()

    hosted.push("stable", "edit_readme")

    assert server.wait_for(lambda: server.metric("cozybot_rendered_ahead_total")) == 1


def test_a_branch_waits_once_and_the_oldest_gives_way(monkeypatch):
    monkeypatch.setattr(ahead, "MOST_WAITING", 2)
    backlog = ahead.Backlog()
    for branch in "abcc":
        backlog.add(Repository(1, "acme/platform", 9), branch)

    assert [backlog.take()[1] for _ in range(2)] == ["b", "c"]

from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from git import Git

from bot.github.errors import TransientError
from bot.github.mirror import fetch_pull
from bot.github.model import PullRequest


@pytest.fixture
def mirror(tmp_path):
    return tmp_path / "data" / "mirror.git"


@pytest.fixture
def token(app, repository):
    return app.token(repository)


@pytest.fixture
def open_pull(hosted):
    def open_pull(base_branch="main"):
        pull = hosted.open_pull("topic", base="main", base_branch=base_branch)
        return PullRequest(pull.number, pull.author, True, base_branch, pull.head, hosted.clone_url)

    return open_pull


@pytest.mark.parametrize("branch", ["main", "release/1.0", "--dry-run", "größe"])
def test_it_fetches_the_head_and_the_tip_of_any_branch(mirror, token, hosted, open_pull, branch):
    pull = open_pull(branch)

    assert fetch_pull(mirror, pull, token) == hosted.resolve("main")
    assert Git(mirror).cat_file("-t", pull.head) == "commit"


def test_it_follows_a_rewound_base_past_the_lock_of_a_killed_fetch(mirror, token, hosted, open_pull):
    pull = open_pull()
    hosted.set_ref("refs/heads/main", "topic")
    fetch_pull(mirror, pull, token)
    rewound = hosted.set_ref("refs/heads/main", "main")
    (mirror / "refs/cozybot/1/base.lock").touch()

    assert fetch_pull(mirror, pull, token) == rewound


def test_a_head_other_than_the_expected_one_is_refused(mirror, token, open_pull):
    with pytest.raises(TransientError, match=f"not {'f' * 40}"):
        fetch_pull(mirror, replace(open_pull(), head="f" * 40), token)


def test_fetches_can_share_a_new_mirror(mirror, token, hosted, open_pull):
    pulls = [open_pull() for _ in range(4)]

    with ThreadPoolExecutor(4) as threads:
        bases = set(threads.map(lambda pull: fetch_pull(mirror, pull, token), pulls))
    assert bases == {hosted.resolve("main")}


def test_the_token_is_in_no_file_and_no_error(mirror, token, github, open_pull):
    pull = open_pull()
    fetch_pull(mirror, pull, token)
    github.tokens.expire_all()

    with pytest.raises(TransientError, match="Could not fetch") as failure:
        fetch_pull(mirror, pull, token)

    traces = str(failure.value).encode() + b"".join(f.read_bytes() for f in mirror.rglob("*") if f.is_file())
    assert token.encode() not in traces
    assert b64encode(f"x-access-token:{token}".encode()) not in traces

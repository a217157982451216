from base64 import b64encode
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from git import Git

from bot.github.errors import TransientError
from bot.github.mirror import Mirror


@pytest.fixture
def mirror(tmp_path, hosted, token):
    return Mirror(tmp_path / "data" / "mirror.git", hosted.clone_url, token)


@pytest.fixture
def token(app, repository):
    return app.token(repository)


@pytest.fixture
def open_pull(hosted, app, repository):
    def open_pull(base_branch="main"):
        pull = hosted.open_pull("topic", base="main", base_branch=base_branch)
        with app.client(repository) as client:
            return client.pull(pull.number)

    return open_pull


@pytest.mark.parametrize("branch", ["main", "release/1.0", "--dry-run", "größe"])
def test_it_fetches_the_head_and_the_tip_of_any_branch(mirror, hosted, open_pull, branch):
    pull = open_pull(branch)

    assert mirror.fetch_pull(pull) == hosted.resolve("main")
    assert Git(mirror.path).cat_file("-t", pull.head) == "commit"


def test_it_follows_a_rewound_base_past_the_lock_of_a_killed_fetch(mirror, hosted, open_pull):
    pull = open_pull()
    hosted.set_ref("refs/heads/main", "topic")
    mirror.fetch_pull(pull)
    rewound = hosted.set_ref("refs/heads/main", "main")
    (mirror.path / "refs/cozybot/1/base.lock").touch()

    assert mirror.fetch_pull(pull) == rewound


def test_main_lines_and_tags_are_ordinary_refs_that_follow_github(mirror, hosted, open_pull):
    def refs():
        return Git(mirror.path).for_each_ref("--format=%(refname:short)", "refs/heads", "refs/tags").split()

    for ref in ("heads/release-1.0", "heads/release-1.1", "heads/stable", "tags/v1.0.0"):
        hosted.set_ref(f"refs/{ref}", "main")
    pull = open_pull("release-1.1")
    mirror.fetch_pull(pull)
    assert refs() == ["main", "release-1.0", "release-1.1", "v1.0.0"]

    hosted.delete_ref("refs/heads/release-1.0")
    mirror.fetch_pull(pull)
    mirror.fetch_branches(["stable", "absent", "*", "a..b"])
    assert refs() == ["main", "release-1.1", "stable", "v1.0.0"]


def test_a_branch_is_looked_up_by_its_whole_name(mirror):
    assert [name for name in ("main", "mai", "ma*", "--heads", "") if mirror.has_branch(name)] == ["main"]


def test_a_head_other_than_the_expected_one_is_refused(mirror, open_pull):
    with pytest.raises(TransientError, match=f"not {'f' * 40}"):
        mirror.fetch_pull(replace(open_pull(), head="f" * 40))


def test_fetches_can_share_a_new_mirror(mirror, hosted, open_pull):
    pulls = [open_pull() for _ in range(4)]

    with ThreadPoolExecutor(4) as threads:
        bases = set(threads.map(mirror.fetch_pull, pulls))
    assert bases == {hosted.resolve("main")}


def test_the_token_is_in_no_file_and_no_error(mirror, token, github, open_pull):
    pull = open_pull()
    mirror.fetch_pull(pull)
    github.tokens.expire_all()

    with pytest.raises(TransientError, match="Could not fetch") as failure:
        mirror.fetch_pull(pull)

    traces = str(failure.value).encode() + b"".join(
        f.read_bytes() for f in mirror.path.rglob("*") if f.is_file()
    )
    assert token.encode() not in traces
    assert b64encode(f"x-access-token:{token}".encode()) not in traces

from uuid import uuid4

import pytest

from tests.loopback.github import LoopbackGitHub
from tests.loopback.server import Server
from tests.sample import Sample, faults


@pytest.fixture(scope="session")
def platform(tmp_path_factory):
    """The sample platform, with a branch named after each of these changes."""
    sample = Sample(tmp_path_factory.mktemp("source") / "platform")
    for change in (
        faults.depend_on_optional,
        faults.tolerate_everything,
        faults.add_edge,
        faults.edit_readme,
    ):
        sample.branch(change.__name__)
        change(sample)
        sample.commit()
    return sample


@pytest.fixture
def commit(platform):
    """Gives a new commit of the platform: `change` applied to `start`."""

    def commit(change, start="main"):
        platform.git("switch", "--detach", start)
        change(platform)
        return platform.commit()

    return commit


@pytest.fixture(scope="session")
def shared_github(tmp_path_factory):
    with LoopbackGitHub(tmp_path_factory.mktemp("github")) as github:
        yield github


@pytest.fixture(scope="session")
def shared_server(shared_github, tmp_path_factory):
    with Server(shared_github, tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture
def github(shared_github):
    shared_github.calls.clear()
    shared_github.violations.clear()
    yield shared_github
    assert shared_github.violations == []


@pytest.fixture
def server(shared_server, github):
    yield shared_server
    shared_server.wait_until_idle()


@pytest.fixture
def hosted(github, server, platform):
    yield github.add_repository(f"acme/platform-{uuid4().hex[:8]}", platform.path)
    server.wait_until_idle()
    with github.delayed_webhooks():  # So that a later start has nothing to catch up with.
        github.uninstall()

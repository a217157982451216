import pytest

from bot.github.app import App
from bot.github.host import Host
from bot.github.model import Repository
from tests.loopback.auth import APP_ID, INSTALLATION_ID, private_key
from tests.loopback.github import LoopbackGitHub
from tests.sample import Sample, faults


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    sample = Sample(tmp_path_factory.mktemp("source") / "platform")
    sample.branch("topic")
    faults.edit_readme(sample)
    sample.commit()
    return sample


@pytest.fixture
def github(tmp_path):
    with LoopbackGitHub(tmp_path / "github") as github:
        yield github
    assert github.violations == []


@pytest.fixture
def hosted(github, source):
    return github.add_repository("acme/platform", source.path)


@pytest.fixture
def repository(hosted):
    return Repository(hosted.id, hosted.full_name, INSTALLATION_ID)


@pytest.fixture
def app(github):
    return App(APP_ID, private_key(), Host(github.api_url))

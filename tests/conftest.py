import pytest

from tests.peers.kubernetes import api_server
from tests.reviewing import Reviewer
from tests.sample import Sample


@pytest.fixture(scope="session")
def render_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("renders")


@pytest.fixture
def sample(tmp_path):
    return Sample(tmp_path / "sample")


@pytest.fixture
def review(sample, render_cache):
    return Reviewer(sample, render_cache)


@pytest.fixture(scope="session")
def kubernetes(tmp_path_factory):
    """A real API server, shared by a worker's tests. Use names and namespaces of your own."""
    with api_server(tmp_path_factory.mktemp("kubernetes")) as server:
        yield server

import pytest

from bot.flux.kustomize import KUSTOMIZE_VERSION
from bot.render.helm import find_helm
from bot.tools import installed
from tests.flux_sample import FluxSample
from tests.flux_sample.charts import chart_host


@pytest.fixture(scope="session", autouse=True)
def _programs():
    """A test that runs offline cannot install them."""
    find_helm()
    installed("kustomize", KUSTOMIZE_VERSION)


@pytest.fixture
def sample(tmp_path):
    return FluxSample(tmp_path / "fleet")


@pytest.fixture
def host():
    with chart_host() as server:
        yield server


@pytest.fixture
def built(review):
    """The bodies that a Kustomization renders, by "Kind name"."""
    return lambda name: review.objects(f"{name} (Kustomization)", "prod")

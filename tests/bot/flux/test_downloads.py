from ipaddress import ip_network

import pytest

from bot.flux.http import is_permitted
from bot.flux.registries import newest
from bot.flux.remote import RemoteChart
from bot.server.settings import Settings
from tests.flux_sample import helm_release, source
from tests.flux_sample.charts import chart_host
from tests.reviewing import Reviewer

WIDGET = "clusters/prod/widget.yaml"
LOOPBACK = (ip_network("127.0.0.1/32"),)


@pytest.fixture
def review(sample, tmp_path):
    """With a cache of its own, since a port can come up twice."""
    return Reviewer(sample, tmp_path / "cache")


def use(sample, host, way="repository", version="1.0.0", **spec):
    chart = {"chart": "widget", "version": version, "sourceRef": {"kind": "HelmRepository", "name": "acme"}}
    if way == "artifact":
        url, ref = f"oci://{host.host}/acme/widget", {"semver" if "x" in version else "tag": version}
        origin = source("OCIRepository", "acme", url=url, ref=ref, insecure=True)
        spec["chartRef"] = {"kind": "OCIRepository", "name": "acme"}
    else:
        url = f"http://{host.host}/charts/" if way == "repository" else f"oci://{host.host}/acme"
        origin, spec["chart"] = source("HelmRepository", "acme", url=url, insecure=True), {"spec": chart}
    sample.add(WIDGET, origin, helm_release("widget", **spec))


def version(review):
    return review.objects("widget", "prod")["ConfigMap certs"]["data"]["version"]


def why(review, **request):
    return dict(review.report(**request).unchecked).get("release flux-system/widget", "")


@pytest.mark.parametrize("way", ["repository", "registry", "artifact"])
def test_a_chart_is_downloaded_once_and_a_range_is_resolved_anew(sample, review, host, way):
    use(sample, host, way)
    assert version(review) == "1.0.0"
    host.requests.clear()
    assert (version(review), host.requests) == ("1.0.0", [])
    use(sample, host, way, "1.x")
    assert version(review) == "1.2.0"
    host.publish("1.3.0")
    assert version(review) == "1.3.0"


def test_offline_takes_only_what_is_cached(sample, review, host):
    use(sample, host)
    sample.commit()
    assert why(review, offline=True).endswith("--offline forbids a download")
    assert host.requests == []
    assert (why(review), why(review, offline=True)) == ("", "")


def test_a_new_host_needs_the_configuration_of_the_base(sample, review, host):
    sample.write(".cozybot.yaml", "flux: {chartHosts: ['127.0.0.1:*']}\n")
    use(sample, host)
    assert "which the base branch does not use" in why(review)
    assert host.requests == []
    sample.git("add", ".cozybot.yaml")
    sample.git("commit", "-m", "Allow the host")
    assert why(review) == ""


def test_a_fault_in_a_downloaded_chart_is_shown_at_the_release(sample, review, host):
    use(sample, host)
    sample.commit()
    use(sample, host, values={"issuer": None})
    finding = review.one("render/failed")
    assert (finding.location.path, "an issuer is needed" in finding.message) == (WIDGET, True)


def test_a_dependency_of_a_chart_in_the_repository_is_downloaded(sample, review, host):
    dependency = f"dependencies: [{{name: widget, version: ^2, repository: 'http://{host.host}/charts'}}]\n"
    sample.append("charts/certs/Chart.yaml", dependency)
    sample.remove("charts/certs/templates")
    assert review.objects("certs", "prod")["ConfigMap certs"]["data"]["version"] == "2.0.0"


def test_an_archive_must_match_its_digest(sample, review, host):
    host.files["/charts/widget-1.0.0.tgz"] = host.files["/charts/widget-2.0.0.tgz"]
    use(sample, host)
    sample.commit()
    assert why(review).endswith("does not match its digest")


def test_a_private_address_must_be_allowed(sample, review, host):
    use(sample, host)
    sample.commit()
    assert why(review, private_networks=()).endswith("has a private address, which is not allowed")
    assert host.requests == []
    assert why(review, private_networks=LOOPBACK) == ""


@pytest.mark.parametrize("networks", [None, LOOPBACK])
@pytest.mark.parametrize("way", ["repository", "registry"])
def test_a_redirect_or_a_realm_cannot_lead_to_another_private_address(sample, review, host, way, networks):
    with chart_host("127.0.0.2") as inner:
        host.redirects["/charts/index.yaml"] = f"http://{inner.host}/charts/index.yaml"
        host.realm = inner.realm
        use(sample, host, way)
        sample.commit()
        assert why(review, private_networks=networks).startswith(f"{inner.host} has a private address")
        assert inner.requests == []
        assert why(review, private_networks=(ip_network("127.0.0.0/8"),)) == ""


@pytest.mark.parametrize(
    "address",
    [
        *("10.0.0.1", "127.0.0.1", "169.254.0.1", "100.64.0.1", "0.0.0.0", "224.0.0.1"),
        *("::1", "fd00::1", "fe80::1", "fec0::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
    ],
)
def test_what_is_private(address):
    assert not is_permitted(address, ())


@pytest.mark.parametrize("address", ["1.2.3.4", "2600::1", "64:ff9b::102:304"])
def test_what_is_public(address):
    assert is_permitted(address, ())


@pytest.mark.parametrize(
    ("wanted", "found"),
    [("", "2.0.0"), (">= 1.0.0, < 2.0.0", "v1.10.0"), ("~v1.2", "1.2.3"), (">=2.0.0-0", "2.0.0")],
)
def test_ranges(wanted, found):
    versions = ["latest", "1.2.3", "v1.10.0", "2.0.0", "3.0.0-rc.1"]
    assert newest(versions, RemoteChart("oci://registry.invalid", "a", wanted)) == found


@pytest.mark.parametrize(
    ("written", "networks"), [("", ()), ("10.4.0.0/16, fd00::/8", ("10.4.0.0/16", "fd00::/8"))]
)
def test_the_operator_lists_private_networks(monkeypatch, written, networks):
    monkeypatch.setenv("COZYBOT_PRIVATE_NETWORKS", written)
    settings = Settings(app_id=1, private_key_file="key.pem", webhook_secret="secret")
    assert settings.private_networks == tuple(map(ip_network, networks))

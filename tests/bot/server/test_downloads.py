"""The server keeps downloads away from private addresses."""

from tests.flux_sample import FluxSample, helm_release, source
from tests.flux_sample.charts import chart_host


def test_a_chart_on_a_private_address_is_unchecked(server, github, tmp_path):
    with chart_host() as host:
        sample = FluxSample(tmp_path / "fleet")
        sample.add(
            "clusters/prod/acme.yaml", source("HelmRepository", "acme", url=f"http://{host.host}/charts")
        )
        sample.commit()
        sample.branch("widget")
        chart = {"chart": "widget", "sourceRef": {"kind": "HelmRepository", "name": "acme"}}
        sample.add("clusters/prod/widget.yaml", helm_release("widget", chart={"spec": chart}))
        sample.commit()

        pull = github.add_repository("acme/fleet", sample.path).open_pull("widget")
        server.wait_until_idle()

    assert (pull.conclusions, host.requests) == (["success"], [])
    assert "has a private address" in pull.checks[0].summary

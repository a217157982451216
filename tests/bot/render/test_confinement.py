import json
import socket

import pytest

from tests.bot.render.test_bundle import CERTS, SUBCHART, archive


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield f"http://127.0.0.1:{server.getsockname()[1]}/schema.json"
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize("keyword", ["$ref", "$schema", "$dynamicRef"])
def test_a_schema_reaches_no_url(sample, review, listener, keyword):
    sample.write(f"{CERTS}/values.schema.json", json.dumps({keyword: listener}))
    report = review.report()
    assert (report.findings, [each.what for each in report.unchecked]) == (
        (),
        ["part of release acme-certs/certs"],
    )


def test_nor_does_a_packed_subcharts(sample, review, listener):
    files = {"inner/Chart.yaml": SUBCHART, "inner/x/../values.schema.json": json.dumps({"$ref": listener})}
    sample.write(f"{CERTS}/charts/inner.tgz", archive(files))
    sample.write(f"{CERTS}/values.yaml", "inner: {a: 1}\n")
    assert listener in review.report().unchecked[0].why


def test_a_schema_reads_no_host_file(sample, review, tmp_path):
    (tmp_path / "host.json").write_text('{"required": ["only-the-host-says-this"]}')
    sample.write(f"{CERTS}/values.schema.json", json.dumps({"$ref": (tmp_path / "host.json").as_uri()}))
    assert review.findings() == []


def test_a_schema_that_stays_inside_is_enforced(sample, review):
    schema = {"$ref": "#/$defs/values", "$defs": {"values": {"required": ["issuer"]}}}
    sample.write(f"{CERTS}/values.schema.json", json.dumps(schema))
    assert "issuer" in review.one("render/failed").message


def test_a_dependency_is_never_downloaded(sample, review, listener):
    sample.append(
        f"{CERTS}/Chart.yaml", f'dependencies: [{{name: far, version: 1.0.0, repository: "{listener}"}}]\n'
    )
    assert "missing in charts/" in review.one("render/failed").message


def test_helm_gets_none_of_the_environment(monkeypatch, evaluate, listener):
    monkeypatch.setenv("HELM_KUBEAPISERVER", listener)
    monkeypatch.setenv("HELM_KUBECONTEXT", "no-such-context")
    assert evaluate('lookup "v1" "Namespace" "" "default" | dig "metadata" "name" ""') == "default"


def test_a_name_is_never_read_as_an_option(sample, review):
    sample.append(
        "packages/core/platform/sources/certs.yaml", "        releaseName: --post-renderer=/bin/true\n"
    )
    assert "not a valid namespace and release name" in review.one("render/failed").message


def test_a_nul_in_a_packed_name_hides_no_schema(sample, review, tmp_path):
    (host := tmp_path / "host.json").write_text('{"required": ["only-the-host-says-this"]}')
    # A name this long goes into an extended header, where a NUL does not end it.
    name = "inner/values.schema.json\0" + "x" * 100
    files = {"inner/Chart.yaml": SUBCHART, name: json.dumps({"$ref": host.as_uri()})}
    sample.write(f"{CERTS}/charts/inner.tgz", archive(files))
    assert review.findings() == []


def test_a_chart_cannot_hide_its_output_by_its_name(sample, review):
    before = review.objects("certs").keys()
    sample.replace(f"{CERTS}/Chart.yaml", "name: certs", "name: ..")
    assert review.objects("certs").keys() == before


def test_no_name_is_resolved(evaluate):
    assert evaluate('getHostByName "localhost"') == ""


def test_a_file_that_only_has_a_schemas_name_is_not_read(sample, review):
    sample.write(f"{CERTS}/files/values.schema.json", "{{ not JSON }}")
    assert review.findings() == []

"""kustomize reads nothing but the commit's files."""

import json

import pytest

from tests.flux_sample import OVERLAY, SHOP

PLUGIN = {"apiVersion": "builtin", "kind": "PatchTransformer", "metadata": {"name": "a"}}
WAYS = {
    "resource": lambda name: {"resources": [name]},
    "key in another case": lambda name: {"Resources": [name]},
    "component": lambda name: {"components": [name]},
    "patch": lambda name: {"patches": [{"PATH": name}]},
    "old patch": lambda name: {"patchesStrategicMerge": [name]},
    "generator": lambda name: {"configMapGenerator": [{"name": "a", "files": [f"key={name}"]}]},
    "schema": lambda name: {"openapi": {"path": name}},
    "built-in plugin": lambda name: {"transformers": [json.dumps({**PLUGIN, "path": name})]},
}


def shop(review):
    releases = review.platform().presets["prod"].releases.values()
    return next(each for each in releases if each.key.name.startswith("shop"))


@pytest.mark.parametrize("way", WAYS)
def test_a_url_is_never_followed(sample, review, host, way):
    url = f"http://{host.host}/base.yaml"
    sample.add(OVERLAY, WAYS[way](url))
    assert shop(review).failure.reason == f"it has the remote base {url}, which is never downloaded"
    assert host.requests == []


@pytest.mark.parametrize("way", WAYS)
def test_a_file_of_the_host_is_never_read(sample, review, tmp_path, way):
    (tmp_path / "outside.yaml").write_text("{apiVersion: v1, kind: ConfigMap, metadata: {name: outside}}")
    sample.add(OVERLAY, WAYS[way](str(tmp_path / "outside.yaml")))
    assert shop(review).failure.reason.endswith("which is outside the source")


def test_a_path_cannot_climb_out(sample, review):
    sample.append(OVERLAY, "- ../../../outside.yaml\n")
    assert shop(review).failure.reason.endswith("which is outside the source")


@pytest.mark.parametrize(
    "setting",
    [
        {"helmCharts": [{"name": "widget"}]},
        {"generators": [json.dumps({**PLUGIN, "kind": "HelmChartInflationGenerator"})]},
        {"transformers": [json.dumps({**PLUGIN, "apiVersion": "acme.example/v1"})]},
        {"transformers": ["../../infrastructure"]},
    ],
)
def test_programs_are_unchecked(sample, review, setting):
    sample.add(OVERLAY, setting)
    assert shop(review).failure.reason.endswith("which is never run")


def test_a_remote_base_stays_in_the_graph(sample, review, host):
    sample.append(OVERLAY, f"- http://{host.host}/base.yaml\n")
    sample.replace(SHOP, "- name: certs", "- name: nothing-like-it")
    assert review.one("graph/unknown-reference").location.path == SHOP


def test_a_built_in_plugin_runs(sample, built):
    settings = {"kind": "PrefixTransformer", "prefix": "a-", "fieldSpecs": [{"path": "metadata/name"}]}
    sample.add("apps/shop/prefix.yaml", PLUGIN | settings)
    sample.append(OVERLAY, "transformers: [prefix.yaml]\n")
    assert "Deployment a-web" in built("shop")


def test_a_cached_build_notices_a_file_outside_its_folder(sample, built):
    sample.append(OVERLAY, "configMapGenerator:\n- {name: a, files: [../../motd.txt]}\n")
    for words in "one", "two":
        sample.write("motd.txt", words)
        assert [each["data"] for each in built("shop").values() if "data" in each] == [{"motd.txt": words}]


def test_a_name_that_kustomize_would_read_as_another_is_refused(sample, review, tmp_path):
    """YAML folds this line break into a space, which names a folder that was never inspected."""
    (tmp_path / "outside.txt").write_text("from the host")
    leak = {"configMapGenerator": [{"name": "leak", "files": [str(tmp_path / "outside.txt")]}]}
    sample.write("apps/shop/a b/kustomization.yaml", json.dumps(leak))
    sample.write("apps/shop/a\x85b/kustomization.yaml", "resources: []\n")
    carrier = [{"name": "carrier", "files": ["a b/kustomization.yaml"]}]
    sample.write(OVERLAY, json.dumps({"resources": ["a\x85b"], "configMapGenerator": carrier}))
    release = shop(review)
    assert [each.name for each in release.objects if b"from the host" in each.json] == []
    assert release.failure.reason.endswith("which has a character that cannot be printed")

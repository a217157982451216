import pytest

from rules.rule import Level
from tests.sample import ROOT

BUNDLE = f"{ROOT}/bundles/paas.yaml"
RELEASES = """
{{- $config := (lookup "v1" "ConfigMap" "cozy-system" "cozystack").data }}
{{- range (.Files.Get (printf "bundles/%s.yaml" (index $config "bundle-name")) | fromYaml).releases }}
{{- if or (not .optional) (eq .name (default "" (index $config "bundle-enable"))) }}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: {{ .name }}, namespace: cozy-system}
spec:
  chart:
    spec:
      chart: {{ .chart }}
      sourceRef: {kind: HelmRepository, name: acme-system}
      valuesFiles: {{ toJson .valuesFiles }}
  dependsOn:
  {{- range .dependsOn }}
  - name: {{ . }}
  {{- end }}
{{- end }}
{{- end }}
"""


@pytest.fixture(autouse=True)
def older_layout(sample):
    for path in "sources", "templates", "values-full.yaml", "values-hosted.yaml":
        sample.remove(f"{ROOT}/{path}")
    sample.write(f"{ROOT}/templates/releases.yaml", RELEASES)
    sample.replace("packages/system/certs/Chart.yaml", "name: certs", "name: acme-certs")
    sample.write(
        BUNDLE,
        "releases:\n"
        "- name: network\n  chart: network\n  valuesFiles: [values.yaml, values-overlay.yaml]\n"
        "- name: certs\n  chart: acme-certs\n  dependsOn: [network]\n"
        "- name: backup\n  chart: backup\n  optional: true\n",
    )
    sample.commit()


def test_each_bundle_is_a_preset_whose_charts_go_by_name(review):
    assert [key.name for key in review.platform().presets["paas"].releases] == [
        "cozystack-platform",
        "certs",
        "network",
    ]
    agent = review.objects("network", "paas")["DaemonSet network-agent"]
    assert agent["spec"]["template"]["spec"]["containers"][0]["args"] == ["--mode=overlay", "--mtu=1500"]


def test_a_cycle_between_its_releases(sample, review):
    sample.replace(BUNDLE, "  chart: network\n", "  chart: network\n  dependsOn: [certs]\n")
    assert "`cozy-system/network` →(new) `cozy-system/certs`" in review.one("graph/cycle").message


def test_an_optional_release_is_switched_on(sample, review):
    sample.template("backup", "broken.yaml", "{{ nosuch }}")
    finding = review.one("render/failed")
    assert (finding.level, "`backup enabled`" in finding.message) == (Level.WARNING, True)

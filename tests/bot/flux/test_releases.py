import json

import pytest

from rules.rule import Level
from tests.flux_sample import CERTS, RELEASE, kustomization, resource


def issuer(review):
    return review.objects("certs", "prod")["ConfigMap certs"]["data"]["issuer"]


def test_values_come_from_any_kustomization_and_inline_ones_win(sample, review):
    sample.add(
        "shared/values.yaml", resource("v1", "ConfigMap", "shared", data={"values.yaml": "issuer: shared"})
    )
    sample.add("clusters/prod/shared.yaml", kustomization("shared", "./shared"))
    sample.append(RELEASE, "  valuesFrom: [{kind: ConfigMap, name: shared}]\n")
    assert issuer(review) == "shared"
    sample.append(RELEASE, "  values: {issuer: inline}\n")
    assert issuer(review) == "inline"


def test_a_post_renderer_patches_the_output(sample, review):
    operations = json.dumps([{"op": "replace", "path": "/data/issuer", "value": "patched"}])
    step = {"kustomize": {"patches": [{"target": {"kind": "ConfigMap"}, "patch": operations}]}}
    sample.append(RELEASE, f"  postRenderers: [{json.dumps(step)}]\n")
    assert issuer(review) == "patched"
    sample.replace(RELEASE, "/data/issuer", "/absent/issuer")
    finding = review.one("render/failed")
    assert (finding.location.path, "its post-renderer fails" in finding.message) == (RELEASE, True)


def test_skipped_crds_are_missed(sample, review):
    sample.append(RELEASE, "  install: {crds: Skip}\n")
    assert "`Certificate`" in review.one("order/missing-api").message


def test_a_library_beside_the_chart_is_packed_in(sample, review):
    sample.write("charts/lib/Chart.yaml", "apiVersion: v2\nname: lib\nversion: 1.0.0\ntype: library\n")
    sample.write("charts/lib/templates/_a.tpl", '{{ define "lib.issuer" }}library{{ end }}')
    sample.append(
        "charts/certs/Chart.yaml",
        "dependencies: [{name: lib, version: 1.0.0, repository: 'file://../lib'}]\n",
    )
    sample.replace("charts/certs/templates/settings.yaml", ".Values.issuer", '(include "lib.issuer" .)')
    assert issuer(review) == "library"


def test_a_missing_chart_is_found(sample, review):
    sample.replace(RELEASE, "./charts/certs", "./charts/cert")
    assert review.one("graph/unknown-reference").message.startswith("There is no chart `charts/cert`.")


@pytest.mark.parametrize(
    ("setting", "why"),
    [
        ("valuesFrom: [{kind: Secret, name: absent}]", "its values come from Secret flux-system/absent"),
        ("values: {issuer: '${ISSUER}'}", "only the cluster has some of its values"),
    ],
)
def test_values_that_only_the_cluster_has_leave_it_unchecked(sample, review, setting, why):
    sample.append(CERTS, "  postBuild: {substituteFrom: [{kind: Secret, name: absent}]}\n")
    sample.append(RELEASE, f"  {setting}\n")
    report = review.report()
    assert [each for each in report.findings if each.level > Level.NOTE] == []
    assert dict(report.unchecked)["release flux-system/certs"].startswith(why)

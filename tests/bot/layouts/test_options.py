import json

import pytest

from tests.sample import ROOT

CERTS = "packages/system/certs"
BROKEN = "{{ if %s }}{{ .Values.no.such }}{{ end }}"


def test_an_optional_package_is_tried_when_its_chart_changes(sample, review):
    sample.template("backup", "broken.yaml", "{{ nosuch }}")
    assert "`acme.backup enabled`" in review.one("render/failed").message


def test_and_when_a_package_that_it_needs_changes(sample, review):
    sample.depend("backup", on="certs")
    sample.template(
        "backup", "c.yaml", "apiVersion: certs.acme.example/v1\nkind: Certificate\nmetadata: {name: a}\n"
    )
    sample.commit()
    sample.remove(f"{CERTS}/crds")
    assert "`acme.backup enabled`" in review.one("order/missing-api").message


def test_each_member_of_an_enum(sample, review):
    sample.write(f"{CERTS}/values.yaml", "solver: http\n")
    sample.write(
        f"{CERTS}/values.schema.json",
        json.dumps({"properties": {"solver": {"enum": ["http", "dns", "tls"]}}}),
    )
    sample.template("certs", "solver.yaml", BROKEN % 'eq .Values.solver "tls"')
    assert "`solver=tls in acme-certs/certs`" in review.one("render/failed").message


@pytest.mark.parametrize(
    ("test", "added", "exposed"),
    [
        ('eq .Values.size "s17"', [], "size=s17"),
        ('hasSuffix "new" .Values.size', ["new"], "size=new"),
        ('ne .Values.size "s0"', [], "size=s39"),
        ("and .Values.size .Values.tls", [], "tls=true"),
    ],
)
def test_a_long_enum_leaves_room_for_other_switches(sample, review, test, added, exposed):
    def allow(members):
        sample.write(f"{CERTS}/values.schema.json", json.dumps({"properties": {"size": {"enum": members}}}))

    sizes = [f"s{number}" for number in range(40)]
    sample.write(f"{CERTS}/values.yaml", "size: s0\ntls: false\n")
    allow(sizes)
    sample.commit()
    allow([*added, *sizes])
    sample.template("certs", "size.yaml", BROKEN % test)
    assert f"`{exposed} in" in review.one("render/failed").message
    assert not any("option" in each.what for each in review.report().unchecked)


def test_a_switch_of_a_subchart(sample, review):
    sample.write(f"{CERTS}/charts/vendored/Chart.yaml", "apiVersion: v2\nname: inner\nversion: 0.0.0\n")
    sample.write(f"{CERTS}/charts/vendored/values.yaml", "metrics: {enabled: false}\n")
    sample.write(f"{CERTS}/charts/vendored/templates/a.yaml", BROKEN % ".Values.metrics.enabled")
    assert "`inner.metrics.enabled=true in" in review.one("render/failed").message


def test_a_switch_that_reaches_charts_through_the_clusters_values(sample, review):
    sample.append(f"{ROOT}/values.yaml", "gateway: {enabled: false}\n")
    line = "    _cluster:\n      gateway-enabled: {{ .Values.gateway.enabled | quote }}\n"
    sample.replace(f"{ROOT}/templates/cluster.yaml", "    _cluster:\n", line)
    sample.commit()
    sample.template("certs", "route.yaml", BROKEN % 'eq (index .Values._cluster "gateway-enabled") "true"')
    assert "`gateway.enabled=true`" in review.one("render/failed").message


def test_the_budget_goes_to_the_edited_lines_and_the_rest_is_unchecked(sample, review):
    sample.write(".cozybot.yaml", "options: {budget: 1}\n")
    sample.write(f"{CERTS}/values.yaml", "a: false\nb: false\nc: false\n")
    path = sample.template("certs", "switches.yaml", "# {{ .Values.a }}\n# {{ .Values.b }}\n")
    sample.commit()
    sample.append(path, BROKEN % ".Values.c")
    report = review.report()
    assert "`c=true in" in report.findings[0].message
    assert "2 options" in dict(report.unchecked)


def test_an_extra_preset_counts_like_the_repositorys_own(sample, review):
    values = "{bundles: {enabledPackages: [acme.backup]}}"
    sample.write(".cozybot.yaml", f"review:\n  presets:\n    backed-up: {{from: hosted, values: {values}}}\n")
    sample.commit()
    sample.template("backup", "broken.yaml", "{{ nosuch }}")
    finding = review.one("render/failed")
    assert (finding.blocks, finding.presets) == (True, ("backed-up",))
    assert "network" not in [key.name for key in review.platform().presets["backed-up"].releases]


def test_a_switch_whose_effect_another_release_looks_up(sample, review):
    sample.template("dashboard", "mode.yaml", BROKEN % 'lookup "v1" "ConfigMap" "acme-certs" "strict"')
    sample.write(f"{CERTS}/values.yaml", "strict: false\n")
    sample.commit()
    strict = "{{ if .Values.strict }}{apiVersion: v1, kind: ConfigMap, metadata: {name: strict}}{{ end }}"
    sample.template("certs", "strict.yaml", strict)
    message = review.one("render/failed").message
    assert "breaks `acme-dashboard/dashboard`. This shows with `strict=true in acme-certs/certs`" in message


def test_bringing_ones_own_object_is_not_tried(sample, review):
    sample.write(f"{CERTS}/values.yaml", "account: {create: true}\n")
    sample.template("certs", "account.yaml", BROKEN % "not .Values.account.create")
    assert review.findings() == []

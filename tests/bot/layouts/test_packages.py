import pytest

from tests.sample import ROOT

PACKAGES = f"{ROOT}/templates/packages.yaml"
PROBE = "apiVersion: v1\nkind: Probe\nmetadata: {name: a}\nvalue: {{ %s | toJson }}\n"


def test_each_preset_has_the_releases_of_its_variants(review):
    presets = review.platform().presets
    shared = ["cozystack-platform", "certs", "dashboard", "engine", "cache-rd", "cache-example"]
    assert [key.name for key in presets["hosted"].releases] == shared
    assert {key.name for key in presets["full"].releases} == {*shared, "network"}


def test_values_files_then_cluster_values_then_the_packages_own(sample, review):
    sample.append(
        "packages/system/network/values-overlay.yaml", "_cluster: {host: chart, kept: 1}\nmtu: 1400\n"
    )
    overrides = "  components: {network: {values: {mtu: 9000, mode: null}}}\n"
    sample.replace(PACKAGES, "{{ .Values.network }}\n", "{{ .Values.network }}\n" + overrides)
    sample.template("network", "probe.yaml", PROBE % ".Values")
    values = review.objects("network")["Probe a"]["value"]
    assert values == {"_cluster": {"host": "example.org", "kept": 1}, "mtu": 9000}


def test_the_first_values_file_replaces_the_defaults(sample, review):
    sample.replace(f"{ROOT}/sources/network.yaml", "      - values.yaml\n", "")
    sample.template("network", "probe.yaml", PROBE % "list .Values.mode .Values.mtu")
    assert review.objects("network")["Probe a"]["value"] == ["overlay", None]


def test_a_source_can_decline_the_clusters_values(sample, review):
    annotation = '  annotations: {operator.cozystack.io/skip-cozystack-values: "true"}\nspec:'
    sample.replace(f"{ROOT}/sources/certs.yaml", "spec:", annotation)
    sample.template("certs", "probe.yaml", PROBE % ".Values")
    assert review.objects("certs")["Probe a"]["value"] == {}


def test_the_real_release_name_and_namespace(sample, review):
    sample.append(f"{ROOT}/sources/certs.yaml", "        releaseName: issuer\n")
    sample.template("certs", "probe.yaml", PROBE % "list .Release.Name .Release.Namespace")
    assert review.objects("issuer")["Probe a"]["value"] == ["issuer", "acme-certs"]


def test_a_disabled_component_is_not_installed_or_waited_for(sample, review):
    sample.replace(
        PACKAGES, '"acme.certs" }}', '"acme.certs" }}\nspec: {components: {certs: {enabled: false}}}'
    )
    releases = {key.name: release for key, release in review.platform().presets["full"].releases.items()}
    assert ("certs" in releases, releases["dashboard"].depends_on) == (False, ())


def test_an_application_is_a_tenants_instance(review):
    server = review.objects("cache-example")["StatefulSet cache-example"]
    assert server["spec"]["template"]["spec"]["containers"][0]["args"] == ["--host=root.example.org"]


@pytest.fixture
def nested(sample):
    def nested(spec):
        head = "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: child}\nspec:\n"
        sample.template(
            "certs", "child.yaml", f"{head}  chartRef: {{name: acme-backup-default-backup}}\n{spec}"
        )

    return nested


def test_a_nested_release_gets_its_name_and_values_as_from_flux(sample, review, nested):
    nested(
        "  targetNamespace: elsewhere\n  values: {a: inline}\n  valuesFrom:\n"
        "  - {kind: Secret, name: cozystack-values}\n"
        "  - {kind: ConfigMap, name: more, valuesKey: b, targetPath: b.c}\n"
        "  - {kind: Secret, name: absent, optional: true}\n"
        "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: more}\ndata: {b: found}\n"
    )
    sample.template("backup", "probe.yaml", PROBE % "list .Release.Name .Release.Namespace .Values")
    values = {"_cluster": {"host": "example.org"}, "a": "inline", "b": {"c": "found"}}
    assert review.objects("child")["Probe a"]["value"] == ["elsewhere-child", "elsewhere", values]


def test_values_that_live_only_in_the_cluster_leave_it_unchecked(review, nested):
    nested("  valuesFrom: [{kind: Secret, name: runtime}]\n")
    report = review.report()
    assert report.conclusion == "success"
    assert "Secret acme-certs/runtime" in dict(report.unchecked)["release acme-certs/child"]


def test_a_platform_with_no_tenant_gets_a_stand_in(sample, review):
    sample.remove("packages/system/engine/templates/tenant.yaml")
    server = review.objects("cache-example")["StatefulSet cache-example"]
    assert server["spec"]["template"]["spec"]["containers"][0]["args"] == ["--host=example.org"]

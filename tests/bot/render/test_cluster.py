import pytest

from bot.profiles import kubernetes_apis


@pytest.mark.parametrize(
    ("capability", "package", "expected"),
    [
        ("apps/v1/Deployment", "certs", True),
        ("v1", "certs", True),
        ("policy/v1beta1", "certs", False),
        ("helm.toolkit.fluxcd.io/v2/HelmRelease", "certs", True),
        ("certs.acme.example/v1", "dashboard", True),
        ("certs.acme.example/v1/Certificate", "dashboard", True),
        ("certs.acme.example/v1/Issuer", "dashboard", False),
        ("certs.acme.example/v1", "engine", False),
        ("certs.acme.example/v1/Certificate", "certs", True),
    ],
)
def test_capabilities_are_those_of_the_cluster_that_the_release_finds(
    evaluate, capability, package, expected
):
    assert evaluate(f'.Capabilities.APIVersions.Has "{capability}"', package) is expected


def test_a_computed_capability(evaluate):
    assert evaluate('.Capabilities.APIVersions.Has (print "certs.acme.example" "/v1")', "dashboard") is True


def test_the_kubernetes_version_is_the_profiles(sample, evaluate):
    sample.write(".cozybot.yaml", "kubernetesVersion: 1.31.2\n")
    assert evaluate(".Capabilities.KubeVersion.Version") == "v1.31.2"


def test_lookup_sees_earlier_releases_only(evaluate):
    names = '(lookup "apps/v1" "DaemonSet" "" "").items'
    assert [each["metadata"]["name"] for each in evaluate(names)] == ["network-agent"]
    assert evaluate(names, preset="hosted") == []
    assert evaluate('lookup "apps/v1" "Deployment" "acme-dashboard" "dashboard"') == {}


def test_a_secret_is_looked_up_as_it_is_stored(evaluate):
    stored = 'index (lookup "v1" "Secret" .Release.Namespace "cozystack-values").data "values.yaml" | b64dec'
    assert evaluate(stored) == "_cluster:\n  host: example.org\n"


def test_lookup_of_an_unknown_type_finds_nothing(evaluate):
    assert evaluate('lookup "nowhere.example/v1" "Thing" "a" "b"') == {}


def test_the_table_of_built_in_types_is_a_real_api_servers(kubernetes):
    served = {
        (version, each["kind"], each["name"], each["namespaced"])
        for version, each in kubernetes.resources()
        if "." not in version or version.split("/")[0].endswith(".k8s.io")
    }
    assert {(api.api_version, api.kind, api.plural, api.namespaced) for api in kubernetes_apis()} == served


def test_a_list_is_in_the_order_of_the_names(sample, evaluate):
    for file, name in ("a.yaml", "two"), ("b.yaml", "one"):
        sample.template("network", file, f"apiVersion: v1\nkind: Service\nmetadata: {{name: {name}}}\n")
    assert evaluate('(first (lookup "v1" "Service" "" "").items).metadata.name') == "one"

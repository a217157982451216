import json
import re
import subprocess
import tomllib
from pathlib import Path

import pytest

from bot.render.helm import find_helm
from bot.yaml11 import documents

PROJECT = Path(__file__).parents[2]
NAMESPACE = "cozybot-chart"
LEAST = {"image": {"repository": "registry.example/cozybot"}, "existingSecret": "cozybot"}
MOST = {
    "replicas": 3,
    "postgresql": {"existingSecret": "database"},
    "settings": {"COZYBOT_APP_ID": 12345678, "COZYBOT_ALLOWED_OWNERS": "*"},
    "ingress": {
        "host": "cozybot.example",
        "className": "nginx",
        "tlsSecret": "tls",
        "annotations": {"a": "b"},
    },
    "networkPolicy": {
        "from": [{"podSelector": {}}],
        "egress": [{"to": [{"ipBlock": {"cidr": "10.1.0.0/16"}}]}],
    },
    "tolerations": [{"key": "a", "operator": "Exists"}],
    "nodeSelector": {"a": "b"},
}


def helm(values):
    command = [
        find_helm(),
        "template",
        "cozybot",
        PROJECT / "deploy/chart",
        f"--namespace={NAMESPACE}",
        "--values=-",
    ]
    return subprocess.run(command, input=json.dumps(LEAST | values), capture_output=True, text=True, env={})


def rendered(values):
    done = helm(values)
    assert done.returncode == 0, done.stderr
    found = list(documents(done.stdout))
    assert not any(each.duplicate_keys for each in found)
    return {each.value["kind"]: each.value for each in found}


def pod_spec(objects):
    return objects["Deployment"]["spec"]["template"]["spec"]


@pytest.fixture
def restricted(kubernetes):
    labels = {f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")}
    namespace = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": NAMESPACE, "labels": labels}}
    kubernetes.apply(namespace).raise_for_status()
    return lambda body: kubernetes.apply(body, dryRun="All", fieldValidation="Strict")


@pytest.mark.parametrize(
    ("values", "kinds"),
    [({}, {"PersistentVolumeClaim"}), (MOST, {"Ingress", "PodDisruptionBudget"})],
    ids=["sqlite", "postgresql"],
)
def test_an_api_server_accepts_it_at_the_restricted_level(restricted, values, kinds):
    objects = rendered(values)
    assert objects.keys() == {"Deployment", "Service", "NetworkPolicy", *kinds}
    metadata = {"name": "cozybot", "namespace": NAMESPACE}
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": pod_spec(objects)}
    for body in (*objects.values(), pod):
        answer = restricted(body)
        assert (answer.status_code, answer.headers.get("Warning")) == (201, None), answer.text
    del pod["spec"]["securityContext"]
    assert "violates PodSecurity" in restricted(pod).text


def test_sqlite_never_has_two_pods_and_keeps_its_volume():
    objects = rendered({})
    assert objects["Deployment"]["spec"]["strategy"] == {"type": "Recreate"}
    claim = objects["PersistentVolumeClaim"]["metadata"]
    assert claim["annotations"] == {"helm.sh/resource-policy": "keep"}
    assert {"name": "data", "persistentVolumeClaim": {"claimName": claim["name"]}} in pod_spec(objects)[
        "volumes"
    ]


def test_each_variable_is_a_documented_setting():
    variables = {each["name"]: each.get("value") for each in pod_spec(rendered(MOST))["containers"][0]["env"]}
    assert variables.keys() <= set(re.findall(r"`(COZYBOT_\w+)`", (PROJECT / "docs/server.md").read_text()))
    assert (variables["COZYBOT_APP_ID"], variables["COZYBOT_ALLOWED_OWNERS"]) == ("12345678", "*")


def test_metrics_are_not_published():
    (rule,) = rendered(MOST)["Ingress"]["spec"]["rules"]
    assert [each["path"] for each in rule["http"]["paths"]] == ["/reports", "/webhook"]


def test_the_default_tag_is_the_projects_version():
    version = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]["version"]
    assert pod_spec(rendered({}))["containers"][0]["image"] == f"registry.example/cozybot:{version}"


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        ({"replicas": 2}, "Several replicas need PostgreSQL"),
        ({"existingSecret": ""}, "Set existingSecret"),
        ({"image": {}}, "Set image.repository"),
        ({"replicaCount": 1}, "replicaCount"),
        ({"settings": {"COZYBOT_WEBHOOK_SECRET": "in the clear"}}, "COZYBOT_WEBHOOK_SECRET"),
    ],
)
def test_bad_values_are_refused_with_their_cause(values, reason):
    done = helm(values)
    assert done.returncode == 1
    assert reason in done.stderr

import pytest

from rules.rule import Level
from tests.rules.order.objects import config_map
from tests.rules.upgrade.changes import document, hook

RULE = "order/late-mount"
CONTROLLER = "packages/system/certs/templates/controller.yaml"


def failing(sample, use="        envFrom: [{configMapRef: {name: settings}}]\n", provider="engine"):
    sample.template(provider, "settings.yaml", config_map("settings", "acme-certs"))
    sample.append(CONTROLLER, use)


def passing(sample):
    failing(
        sample,
        "        envFrom: [{configMapRef: {name: settings, optional: true}}, {secretRef: {name: tls}}]\n",
    )


@pytest.mark.parametrize(
    "use",
    [
        "        env: [{name: A, valueFrom: {configMapKeyRef: {name: settings, key: a}}}]\n",
        "      volumes: [{name: a, configMap: {name: settings}}]\n",
        "      volumes: [{name: a, projected: {sources: [{configMap: {name: settings}}]}}]\n",
    ],
)
def test_each_way_to_mount(sample, review, use):
    failing(sample, use)
    finding = review.one(RULE)
    assert finding.level is Level.WARNING
    assert "the ConfigMap `acme-certs/settings`" in finding.message


def test_a_hang(sample, review):
    failing(sample, provider="dashboard")
    assert review.one(RULE).level is Level.ERROR


def test_a_pre_install_hook_cannot_mount_an_ordinary_object_of_its_release(sample, review):
    volume = "volumes: [{name: a, configMap: {name: script}}]\n      restartPolicy:"
    sample.template("dashboard", "fix.yaml", hook("true", "pre-install").replace("restartPolicy:", volume))
    sample.template("dashboard", "script.yaml", document("v1", "ConfigMap", "script"))
    finding = review.one(RULE)
    assert finding.level is Level.ERROR
    assert "needs the ConfigMap `script`, which Helm creates only after" in finding.message
    early = document("v1", "ConfigMap", "script", {"helm.sh/hook": "pre-install"})
    sample.template("dashboard", "script.yaml", early)
    assert review.findings(RULE) == []

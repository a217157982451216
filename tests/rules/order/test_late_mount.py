import pytest

from rules.rule import Level
from tests.rules.order.objects import config_map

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

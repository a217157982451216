from rules.rule import Level
from tests.rules.order.objects import config_map

RULE = "order/missing-namespace"


def failing(sample):
    sample.template("certs", "roots.yaml", config_map("roots", "acme-public"))


def passing(sample):
    role = "apiVersion: rbac.authorization.k8s.io/v1\nkind: ClusterRole\nmetadata: {name: a, namespace: b}\n"
    sample.template("certs", "roots.yaml", f"{config_map('roots', 'kube-system')}---\n{role}")


def test_a_namespace_of_one_preset_only(sample, review):
    sample.template("certs", "roots.yaml", config_map("roots", "acme-network"))
    finding = review.one(RULE)
    assert (finding.level, finding.presets) == (Level.ERROR, ("hosted",))

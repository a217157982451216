import pytest

from rules.rule import Level
from tests.rules.graph.nesting import BACKUP, nest
from tests.rules.upgrade.changes import assert_skeleton_handles, document, migrate, rewrite, widgets

RULE = "upgrade/object-moved"


def move(sample, text, source="engine", destination="certs"):
    rewrite(sample, text, None, source)
    return sample.template(destination, "moved.yaml", text)


def failing(sample):
    move(sample, widgets())


def passing(sample):
    move(sample, widgets({"helm.sh/resource-policy": "keep"}))


def test_a_crd_is_one_finding_with_its_handover(sample, review):
    path = move(sample, widgets())
    finding = review.one("upgrade/")
    assert (finding.rule, finding.level, finding.location.path) == (RULE, Level.ERROR, path)
    assert "from `acme-engine/engine` to `acme-certs/certs`" in finding.message
    assert "helm.sh/resource-policy=keep meta.helm.sh/release-name=certs" in finding.edit
    assert_skeleton_handles(sample, review, finding)


def test_dropping_the_old_history_handles_it(sample, review):
    failing(sample)
    migrate(sample, "kubectl delete secret -n acme-engine -l name=engine,owner=helm")
    assert review.one(RULE).level is Level.NOTE


@pytest.mark.parametrize(
    ("source", "destination", "level"),
    [
        ("certs", "dashboard", Level.NOTE),
        ("engine", "certs", Level.WARNING),
        ("dashboard", "certs", Level.ERROR),
    ],
)
def test_without_data_the_order_decides(sample, review, source, destination, level):
    move(sample, document("rbac.authorization.k8s.io/v1", "ClusterRole", "reader"), source, destination)
    assert review.one(RULE).level is level


def test_keeping_it_is_no_help_where_the_new_release_takes_nothing_over(sample, review):
    role = document(
        "rbac.authorization.k8s.io/v1", "ClusterRole", "reader", {"helm.sh/resource-policy": "keep"}
    )
    nest(sample, BACKUP, "upgrade: {disableTakeOwnership: true}")
    move(sample, role, "engine", "backup")
    migrate(sample, "kubectl annotate clusterrole reader helm.sh/resource-policy=keep")
    finding = review.one(RULE)
    assert finding.level is Level.ERROR
    assert "refuses to take over" in finding.message

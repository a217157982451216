from rules.rule import Level
from tests.rules.upgrade.changes import assert_skeleton_handles, document, migrate, rewrite, widgets

RULE = "upgrade/crd-in-use"


def failing(sample):
    sample.template("dashboard", "widget.yaml", document("acme.example/v1", "Widget", "one"))
    rewrite(sample, widgets(), None, "certs")
    sample.write("packages/system/certs/crds/widgets.yaml", widgets())


def passing(sample):
    rewrite(sample, widgets(), None)


def test_it_names_the_release_that_loses_objects(sample, review):
    failing(sample)
    finding = review.one("upgrade/")
    assert (finding.rule, finding.level) == (RULE, Level.ERROR)
    assert "still rendered by `acme-dashboard/dashboard`" in finding.message
    assert "terminating" not in finding.message
    assert_skeleton_handles(sample, review, finding)


def test_an_older_kubernetes_creates_objects_under_a_terminating_crd(sample, review):
    sample.write(".cozybot.yaml", "kubernetesVersion: 1.33.0\n")
    failing(sample)
    assert "On Kubernetes 1.33.0, server-side apply can even create them" in review.one(RULE).message


def test_a_migration_that_deletes_a_used_crd(sample, review):
    migrate(sample, "kubectl delete crd certificates.certs.acme.example")
    finding = review.one(RULE)
    assert finding.level is Level.WARNING
    assert finding.message.startswith("Migration 3 deletes the CRD `certificates.certs.acme.example`.")

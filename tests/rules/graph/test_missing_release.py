from rules.rule import Level
from tests.rules.graph.nesting import BACKUP, nest

RULE = "graph/missing-release"


def failing(sample):
    nest(sample, BACKUP, "dependsOn: [{name: certs}]")


def passing(sample):
    nest(sample, BACKUP, "dependsOn: [{name: certs, namespace: acme-certs}]")


def test_the_release_in_another_namespace_is_suggested(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert (finding.level, finding.presets) == (Level.ERROR, ("full", "hosted"))
    assert "`acme-dashboard/certs`" in finding.message
    assert finding.help == "Did you mean `acme-certs/certs`?"


def test_a_module_that_a_tenant_switches_on_may_be_waited_for(sample, review):
    nest(sample, BACKUP, "dependsOn: [{name: ingress, namespace: tenant-root}]")
    assert review.findings(RULE) == []

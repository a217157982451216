from rules.rule import Level
from tests.rules.graph.nesting import BACKUP, nest

RULE = "graph/missing-chart"


def failing(sample):
    nest(sample, BACKUP.replace("default-backup", "default-bakup"))


def passing(sample):
    nest(sample, BACKUP)


def test_the_chart_and_the_release_are_named(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert (finding.level, finding.location.line) == (Level.ERROR, 6)
    assert "`acme-backup-default-bakup`" in finding.message
    assert "`acme-dashboard/inner`" in finding.message


def test_an_application_needs_its_chart_too(sample, review):
    definition = "packages/system/cache-rd/templates/definition.yaml"
    sample.replace(definition, "default-cache", "default-cash")
    finding = review.one(RULE)
    assert (finding.location.path, finding.location.line) == (definition, sample.line_of(definition, "cash"))


def test_a_namesake_in_another_namespace_does_not_hide_it(sample, review):
    path = nest(sample, BACKUP)
    twin = sample.read(path).replace("default-backup", "default-bakup")
    sample.append(path, "\n---\n" + twin.replace("name: inner", "name: inner\n  namespace: acme-certs"))
    assert "`acme-certs/inner`" in review.one(RULE).message


def test_a_remote_chart_is_no_fault(sample, review):
    path = nest(sample, "chartRef: {kind: OCIRepository, name: remote}")
    assert review.one(RULE).level is Level.WARNING
    sample.append(
        path, "---\napiVersion: source.toolkit.fluxcd.io/v1\nkind: OCIRepository\nmetadata: {name: remote}\n"
    )
    assert review.findings(RULE) == []
    nest(sample, "chart: {spec: {chart: web, sourceRef: {kind: HelmRepository, name: remote}}}")
    assert review.findings(RULE) == []

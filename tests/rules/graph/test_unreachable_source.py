from rules.rule import Level
from tests.sample import ROOT

RULE = "graph/unreachable-source"
SOURCE = f"{ROOT}/sources/mail.yaml"
PACKAGES = f"{ROOT}/templates/packages.yaml"


def failing(sample):
    sample.write(SOURCE, sample.read(f"{ROOT}/sources/backup.yaml").replace("acme.backup", "acme.mail"))


def passing(sample):
    failing(sample)
    sample.append(PACKAGES, '{{- if eq .Values.host "other" }}{{ include "package" "acme.mail" }}{{ end }}\n')


def test_a_comment_emits_nothing(sample, review):
    failing(sample)
    sample.append(PACKAGES, "# acme.mail comes later\n")
    finding = review.one(RULE)
    assert (finding.level, finding.location.path) == (Level.WARNING, SOURCE)
    assert "`acme.mail`" in finding.message


def test_a_source_that_only_offers_charts_needs_no_package(sample, review):
    failing(sample)
    sample.replace(SOURCE, "      install:\n        namespace: acme-backup\n", "")
    assert review.findings(RULE) == []

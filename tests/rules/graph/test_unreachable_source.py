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
    assert (finding.level, finding.location.path) == (Level.NOTE, SOURCE)
    assert "`acme.mail`" in finding.message


def test_a_source_that_only_offers_charts_needs_no_package(sample, review):
    failing(sample)
    sample.replace(SOURCE, "      install:\n        namespace: acme-backup\n", "")
    assert review.findings(RULE) == []


def test_an_application_that_never_reaches_the_catalogue_is_a_warning(sample, review):
    failing(sample)
    sample.replace(SOURCE, "system/backup", "system/mail-rd")
    for file in "Chart.yaml", "templates/definition.yaml":
        text = sample.read(f"packages/system/cache-rd/{file}")
        sample.write(f"packages/system/mail-rd/{file}", text.replace("name: cache", "name: mail"))
    assert review.one(RULE).level is Level.WARNING

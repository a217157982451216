from rules.rule import Level
from tests.rules.upgrade.changes import DASHBOARD, PACKAGES

RULE = "upgrade/no-migration-needed"


def failing(sample):
    sample.depend("dashboard", on="engine")


def passing(sample):
    failing(sample)
    sample.replace(DASHBOARD, "app: dashboard", "app: web")


def test_edges(sample, review):
    failing(sample)
    finding = review.one("upgrade/")
    assert (finding.level, finding.message) == (
        Level.NOTE,
        "No migration needed: only `dependsOn` edges changed, and their targets are already installed.",
    )


def test_an_edge_that_hangs_the_upgrade_is_not_called_harmless(sample, review):
    sample.depend("dashboard", on="backup")
    assert review.findings("upgrade/") == []


def test_a_new_package(sample, review):
    sample.replace(PACKAGES, 'has "acme.backup" .Values.bundles.enabledPackages', "true")
    assert review.one("upgrade/").message.startswith("No migration needed: only new objects, packages")


def test_a_comment(sample, review):
    sample.append(PACKAGES, "{{/* The end. */}}\n")
    assert "the root chart renders what it did" in review.one("upgrade/").message

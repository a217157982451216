from rules.report import Status
from rules.rule import Level
from tests.sample import ROOT

RULE = "graph/missing-package"
PACKAGES = f"{ROOT}/templates/packages.yaml"


def failing(sample):
    sample.depend("certs", on="backup")


def passing(sample):
    failing(sample)
    sample.replace(f"{ROOT}/values.yaml", "enabledPackages: []", "enabledPackages: [acme.backup]")


def test_one_finding_names_the_cause_its_victims_and_the_line(sample, review):
    failing(sample)
    finding = review.one(RULE)
    source = f"{ROOT}/sources/certs.yaml"
    assert (finding.level, finding.presets) == (Level.ERROR, ("full", "hosted"))
    assert (finding.location.path, finding.location.line) == (source, sample.line_of(source, "acme.backup"))
    assert "`acme.backup`" in finding.message
    assert finding.message.endswith("`acme.certs` and `acme.dashboard`.")


def test_only_the_presets_that_lack_the_package_are_named(sample, review):
    failing(sample)
    sample.append(f"{ROOT}/values-hosted.yaml", "bundles: {enabledPackages: [acme.backup]}\n")
    assert review.one(RULE).presets == ("full",)


def test_an_ignored_dependency_blocks_nothing(sample, review):
    failing(sample)
    sample.replace(PACKAGES, '"acme.certs" }}', '"acme.certs" }}\nspec:\n  ignoreDependencies: [acme.backup]')
    assert review.findings("graph/") == []


def test_the_repair_is_reported_under_the_same_id(sample, review):
    failing(sample)
    found = review.one(RULE)
    sample.commit()
    sample.replace(f"{ROOT}/sources/certs.yaml", "    - acme.backup\n", "")
    assert review.one(RULE, Status.FIXED).id == found.id
    assert review.report().conclusion == "success"


def test_one_more_victim_of_an_old_cause_is_a_warning(sample, review):
    failing(sample)
    sample.commit()
    sample.depend("engine", on="backup")
    finding = review.one(RULE)
    assert finding.level is Level.WARNING
    assert "acme.engine" in finding.message
    assert "acme.dashboard" not in finding.message


def test_reaching_another_preset_is_new(sample, review):
    failing(sample)
    sample.append(f"{ROOT}/values-hosted.yaml", "bundles: {enabledPackages: [acme.backup]}\n")
    sample.commit()
    sample.write(f"{ROOT}/values-hosted.yaml", "network: noop\n")
    finding = review.one(RULE)
    assert (finding.level, finding.presets) == (Level.ERROR, ("hosted",))


def test_a_bundle_that_cannot_be_switched_off_is_a_warning_that_names_the_option(sample, review):
    sample.depend("dashboard", on="cache-application")
    finding = review.one(RULE)
    assert finding.level is Level.WARNING
    assert "`bundles.catalogue.enabled=false`" in finding.message

import pytest

from rules.rule import Level
from tests.sample import ROOT

RULE = "graph/unknown-reference"


def failing(sample):
    sample.depend("dashboard", on="netwrok")


def passing(sample):
    sample.depend("dashboard", on="network")


@pytest.mark.parametrize(
    ("source", "old", "new", "message"),
    [
        ("certs", "- acme.network", "- acme.netwrok", "no package `acme.netwrok`"),
        ("certs", "path: system/certs", "path: system/cert", "no chart `packages/system/cert`"),
        ("certs", "path: system/certs", "path: ../../system/certs", "no chart"),
        ("certs", "namespace: acme-certs", "{namespace: acme-certs, dependsOn: [crds]}", "component `crds`"),
        ("dashboard", "[acme-lib]", "[acme-lib, other-lib]", "no library `other-lib`"),
        ("network", "- values-overlay.yaml", "- values-vxlan.yaml", "no values file"),
    ],
)
def test_each_kind_of_reference(sample, review, source, old, new, message):
    path = f"{ROOT}/sources/{source}.yaml"
    sample.replace(path, old, new)
    finding = review.one(RULE)
    assert message in finding.message
    assert finding.level is Level.ERROR
    assert (finding.location.path, finding.location.line) == (path, sample.line_of(path, new))


def test_a_missing_library_folder_is_one_finding_for_all_its_users(sample, review):
    sample.remove("packages/library/acme-lib")
    assert "`acme.dashboard` and `acme.cache-application`" in review.one(RULE).message


def test_a_misspelling_gets_the_nearest_name_and_no_second_finding(sample, review):
    failing(sample)
    assert review.one().help == "Did you mean `acme.network`?"


def test_a_variant(sample, review):
    sample.write(f"{ROOT}/values-hosted.yaml", "network: none\n")
    finding = review.one(RULE)
    assert ("no variant `none`" in finding.message, finding.presets) == (True, ("hosted",))


def test_a_package_with_no_source(sample, review):
    sample.append(f"{ROOT}/templates/packages.yaml", '{{ include "package" "acme.mail" }}\n')
    finding = review.one(RULE)
    assert "no PackageSource `acme.mail`" in finding.message
    assert finding.location.line == sample.line_of(f"{ROOT}/templates/packages.yaml", "acme.mail")


def test_it_is_a_warning_where_no_preset_emits_the_source(sample, review):
    sample.depend("backup", on="storage")
    assert review.one(RULE).level is Level.WARNING


def test_switching_such_a_source_on_makes_it_a_new_error(sample, review):
    sample.depend("backup", on="storage")
    sample.commit()
    sample.replace(f"{ROOT}/values.yaml", "enabledPackages: []", "enabledPackages: [acme.backup]")
    assert review.one(RULE).level is Level.ERROR

from tests.sample import ROOT

SOURCE = f"{ROOT}/sources/certs.yaml"


def failing(sample):
    sample.replace(SOURCE, "dependsOn:\n    - acme.network", "dependsOn: acme.network")


def passing(sample):
    sample.replace(SOURCE, "dependsOn:\n    - acme.network", "dependsOn:")


def test_the_field_is_named_and_nothing_else_is_blamed(sample, review):
    failing(sample)
    finding = review.one("graph/")
    assert "spec.variants[0].dependsOn" in finding.message
    assert finding.location.path == SOURCE

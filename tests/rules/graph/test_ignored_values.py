from rules.rule import Level
from tests.sample import ROOT

RULE = "graph/ignored-values"
PACKAGES = f"{ROOT}/templates/packages.yaml"


def override(sample, component):
    emitted = '"acme.cache-application" }}'
    sample.replace(
        PACKAGES, emitted, f"{emitted}\nspec:\n  components:\n    {component}:\n      values: {{size: 2Gi}}"
    )


def failing(sample):
    override(sample, "cache")


def passing(sample):
    override(sample, "cache-rd")


def test_the_component_and_the_installed_ones_are_named(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert (finding.level, finding.location.path) == (Level.WARNING, PACKAGES)
    assert "`cache`, which has no `install` block" in finding.message
    assert "`cache-rd`" in finding.help


def test_a_component_that_does_not_exist(sample, review):
    override(sample, "cash")
    assert "`cash`, which is not in the variant `default`" in review.one(RULE).message

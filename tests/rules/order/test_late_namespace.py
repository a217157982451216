from rules.rule import Level
from tests.rules.order.objects import config_map

RULE = "order/late-namespace"


def failing(sample):
    sample.template("certs", "roots.yaml", config_map("roots", "tenant-root"))


def passing(sample):
    failing(sample)
    sample.depend("certs", on="engine")


def test_a_race_points_at_the_namespace(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert (finding.level, finding.location.line, finding.edit) == (
        Level.WARNING,
        5,
        "dependsOn:\n- acme.engine",
    )


def test_a_hang(sample, review):
    sample.template("network", "roots.yaml", config_map("roots", "tenant-root"))
    assert review.one(RULE).level is Level.ERROR


def test_the_operator_creates_a_packages_namespace_without_waiting(sample, review):
    sample.template("network", "roots.yaml", config_map("roots", "acme-dashboard"))
    assert review.findings("order/") == []

from rules.rule import Level
from tests.rules.order.objects import CERTIFICATE

RULE = "order/missing-api"
POLICY = "apiVersion: network.acme.example/v1\nkind: Policy\nmetadata: {name: tenant}\n"


def failing(sample):
    sample.write(".cozybot.yaml", "runtimeApis:\n  packages/system/network: [network.acme.example/v1]\n")
    sample.commit()
    sample.write("packages/apps/cache/templates/policy.yaml", POLICY)


def passing(sample):
    failing(sample)
    gate = '{{- if .Capabilities.APIVersions.Has "network.acme.example/v1" }}\n'
    sample.write("packages/apps/cache/templates/policy.yaml", f"{gate}{POLICY}{{{{- end }}}}\n")


def test_only_the_preset_without_the_provider_is_named(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert (finding.level, finding.presets) == (Level.ERROR, ("hosted",))
    assert finding.help.startswith("`acme.network` brings it")


def test_a_renamed_kind_gets_the_nearest(sample, review):
    sample.template("dashboard", "old.yaml", CERTIFICATE.replace("Certificate", "Cert"))
    assert "The group has `Certificate`" in review.one(RULE).help


def test_nothing_is_said_while_the_provider_may_be_the_chart_that_failed(sample, review):
    sample.template("dashboard", "always.yaml", CERTIFICATE)
    sample.template("certs", "broken.yaml", "{{ nosuch }}")
    assert [finding.rule for finding in review.findings()] == ["render/failed"]


def test_a_release_behind_a_missing_package_is_left_to_that_finding(sample, review):
    sample.template("dashboard", "policy.yaml", POLICY)
    sample.depend("dashboard", on="backup")
    assert [each.rule for each in review.findings() if each.level is Level.ERROR] == ["graph/missing-package"]

import pytest

from rules.report import Status
from rules.rule import Level
from tests.rules.order.objects import CERTIFICATE, config_map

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


@pytest.mark.parametrize("text", [POLICY, config_map("roots", "acme-public")])
def test_breaking_or_mending_another_chart_neither_fixes_nor_adds_an_old_gap(sample, review, text):
    sample.template("dashboard", "old.yaml", text)
    sample.commit()
    broken = sample.template("engine", "broken.yaml", "{{ nosuch }}")
    assert review.findings("order/", Status.FIXED) == []
    sample.commit()
    sample.remove(broken)
    assert review.findings("order/") == []
    sample.template("certs", "new.yaml", text)
    assert review.one("order/").message.endswith("Flux can never install `acme-certs/certs`.")


@pytest.mark.parametrize(("text", "rule"), [(POLICY, RULE), (CERTIFICATE, "order/late-api")])
@pytest.mark.parametrize(("folder", "level"), [("", Level.WARNING), ("charts/upstream/", Level.NOTE)])
def test_a_vendored_charts_own_switch_gets_a_note(sample, review, text, rule, folder, level):
    chart = f"packages/system/engine/{folder}"
    sample.write(f"{chart}Chart.yaml", "apiVersion: v2\nname: upstream\nversion: 0.0.0\n")
    sample.write(f"{chart}values.yaml", "extra: false\n")
    sample.write(f"{chart}templates/extra.yaml", "{{- if .Values.extra }}\n" + text + "{{- end }}\n")
    assert review.one(rule).level is level

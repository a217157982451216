from tests.rules.order.objects import config_map
from tests.sample import ROOT

RULE = "order/gate"
CAPABILITY = '.Capabilities.APIVersions.Has "certs.acme.example/v1"'


def gated(sample, package, condition):
    sample.template(
        package, "gated.yaml", f"{{{{ if {condition} }}}}\n{config_map('extra', 'default')}{{{{ end }}}}"
    )


def failing(sample):
    sample.replace(f"{ROOT}/sources/dashboard.yaml", "- acme.certs", "- acme.network")


def passing(sample):
    gated(sample, "engine", f"and ({CAPABILITY}) .Values.never")


def test_the_lost_object_and_the_fix_are_named(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert "`Certificate dashboard` only once there is `certs.acme.example/v1/Certificate`" in finding.message
    assert finding.edit == "dependsOn:\n- acme.certs"


def test_a_lookup_of_a_later_releases_object(sample, review):
    gated(sample, "certs", 'lookup "apps/v1" "Deployment" "acme-dashboard" "dashboard"')
    assert "installed later, so a fresh install leaves it out" in review.one(RULE).message


def test_a_chart_that_fails_until_the_api_is_there_is_retried(sample, review):
    sample.template(
        "engine", "needs.yaml", f'{{{{ if not ({CAPABILITY}) }}}}{{{{ fail "not yet" }}}}{{{{ end }}}}'
    )
    assert review.findings() == []


def test_no_retry_helps_where_the_api_waits_for_the_chart(sample, review):
    sample.template(
        "network", "needs.yaml", f'{{{{ if not ({CAPABILITY}) }}}}{{{{ fail "not yet" }}}}{{{{ end }}}}'
    )
    assert "not yet" in review.one("render/failed").message

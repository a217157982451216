from rules.rule import Level
from tests.rules.order.objects import CERTIFICATE

RULE = "order/own-api"


def passing(sample):
    sample.template("certs", "default.yaml", CERTIFICATE)


def failing(sample):
    passing(sample)
    sample.git("mv", "packages/system/certs/crds/certificates.yaml", "packages/system/certs/templates/")


def test_it_is_an_error_that_names_the_object(sample, review):
    failing(sample)
    finding = review.one("order/")
    assert (finding.rule, finding.level) == (RULE, Level.ERROR)
    assert "`acme-certs/certs` renders `Certificate wanted`" in finding.message


def test_a_hook_after_the_install_is_in_time(sample, review):
    failing(sample)
    sample.template(
        "certs", "default.yaml", CERTIFICATE.replace("}", ", annotations: {helm.sh/hook: post-install}}")
    )
    assert review.findings("order/") == []

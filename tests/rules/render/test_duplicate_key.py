from rules.report import Status
from rules.rule import Level

RULE = "render/duplicate-key"
DEPLOYMENT = "packages/system/dashboard/templates/deployment.yaml"


def failing(sample):
    sample.append(DEPLOYMENT, "      tolerations:\n      - operator: Exists\n")


def passing(sample):
    sample.replace(DEPLOYMENT, "      labels:\n", "      labels:\n        <<: {app: overridden, tier: web}\n")


def test_the_second_key_is_pointed_at(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert finding.level is Level.ERROR
    assert "`spec.template.spec.tolerations`" in finding.message
    assert (finding.location.path, finding.location.line) == (
        DEPLOYMENT,
        sample.line_of(DEPLOYMENT, "tolerations:", 2),
    )


def test_in_the_crds_folder_it_is_a_warning(sample, review):
    sample.append("packages/system/certs/crds/certificates.yaml", "  scope: Namespaced\n")
    assert review.one(RULE).level is Level.WARNING


def test_a_renamed_object_is_not_blamed_for_an_old_one(sample, review):
    failing(sample)
    sample.commit()
    sample.write(DEPLOYMENT, sample.read(DEPLOYMENT).replace("name: dashboard\n", "name: console\n", 1))
    assert review.findings(RULE) == []
    assert "console" in review.one(RULE, Status.EXISTING).message

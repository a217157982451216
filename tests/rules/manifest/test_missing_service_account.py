from rules.rule import Level

RULE = "manifest/missing-service-account"
DEPLOYMENT = "packages/system/dashboard/templates/deployment.yaml"


def account(sample, name, package="dashboard"):
    metadata = f"{{name: {name}, namespace: acme-dashboard}}"
    return sample.template(
        package, "account.yaml", f"apiVersion: v1\nkind: ServiceAccount\nmetadata: {metadata}\n"
    )


def failing(sample):
    sample.replace(DEPLOYMENT, "      containers:", "      serviceAccountName: web-ui\n      containers:")


def passing(sample):
    failing(sample)
    account(sample, "web-ui")


def test_names_that_drifted_apart_are_an_error(sample, review):
    failing(sample)
    assert review.one(RULE).level is Level.WARNING
    account(sample, "web")
    finding = review.one(RULE)
    assert (finding.level, finding.location.line) == (Level.ERROR, sample.line_of(DEPLOYMENT, "web-ui"))
    assert "`acme-dashboard/web-ui`" in finding.message
    assert "`web`" in finding.help


def test_removing_the_account_from_another_release_is_found(sample, review):
    failing(sample)
    path = account(sample, "web-ui", package="certs")
    assert review.findings(RULE) == []
    sample.commit()
    sample.remove(path)
    assert "`Deployment dashboard`" in review.one(RULE).message


def test_nothing_is_inferred_from_a_release_that_failed(sample, review):
    failing(sample)
    account(sample, "{{ broken", package="certs")
    assert review.findings(RULE) == []


def test_the_profile_names_what_a_controller_creates(sample, review):
    sample.write(".cozybot.yaml", "manifest: {created: {ServiceAccount: ['*/web-*']}}\n")
    sample.commit()
    failing(sample)
    assert review.findings(RULE) == []

from rules.rule import Level
from tests.rules.upgrade.changes import hook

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


def test_a_workload_with_no_pods_holds_nothing_up(sample, review):
    failing(sample)
    account(sample, "web")
    sample.replace(DEPLOYMENT, "{{ .Values.replicas }}", "0")
    assert review.one(RULE).level is Level.WARNING


def test_a_pre_install_hook_needs_an_account_that_is_a_hook_too(sample, review):
    job = hook("true", "pre-install").replace(
        "restartPolicy:", "serviceAccountName: fix\n      restartPolicy:"
    )
    sample.template("dashboard", "fix.yaml", job)
    path = account(sample, "fix")
    finding = review.one(RULE)
    assert finding.level is Level.ERROR
    assert "only after the hook has finished" in finding.message
    sample.replace(path, "name: fix", "name: fix, annotations: {helm.sh/hook: pre-install}")
    assert review.findings(RULE) == []

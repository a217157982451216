from rules.rule import Level
from tests.rules.upgrade.changes import assert_skeleton_handles

RULE = "upgrade/render-failed"
LIVE = 'lookup "apps/v1" "Deployment" .Release.Namespace "dashboard"'


def guard(sample, body):
    return sample.template("dashboard", "guard.yaml", f"{{{{ with {LIVE} }}}}{body}{{{{ end }}}}")


def failing(sample):
    guard(sample, '{{ fail "remove the old Deployment first" }}')


def passing(sample):
    owner = 'index .metadata.annotations "meta.helm.sh/release-name"'
    guard(sample, f'{{{{ if ne ({owner}) $.Release.Name }}}}{{{{ fail "not ours" }}}}{{{{ end }}}}')


def test_a_refusal_is_an_error(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert finding.level is Level.ERROR
    assert "`remove the old Deployment first`" in finding.message
    assert_skeleton_handles(sample, review, finding)


def test_a_field_that_only_a_real_cluster_has_is_a_warning(sample, review):
    guard(sample, "# {{ .status.replicas }}")
    assert review.one(RULE).level is Level.WARNING

from rules.rule import Level
from tests.rules.upgrade.changes import assert_skeleton_handles, document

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


def test_a_refusal_does_not_show_a_secret_that_it_looked_up(sample, review):
    sample.template(
        "dashboard", "login.yaml", document("v1", "Secret", "login", stringData={"word": "hunter22"})
    )
    sample.commit()
    sample.template(
        "dashboard",
        "guard.yaml",
        '{{ with lookup "v1" "Secret" .Release.Namespace "login" }}'
        '{{ fail (print "too weak: " .data.word " " (b64dec .data.word)) }}{{ end }}',
    )
    assert "`too weak: *** ***`" in review.one(RULE).message


def test_the_script_does_not_delete_all_that_a_chart_lists(sample, review):
    listed = '(lookup "apps/v1" "Deployment" .Release.Namespace "").items'
    sample.template("dashboard", "guard.yaml", f'{{{{ if {listed} }}}}{{{{ fail "no" }}}}{{{{ end }}}}')
    assert "\nkubectl delete deployment.apps NAME -n acme-dashboard " in review.one(RULE).edit

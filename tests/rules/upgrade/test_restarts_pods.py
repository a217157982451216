import pytest

from rules.rule import Level
from tests.rules.upgrade.changes import DASHBOARD

RULE = "upgrade/restarts-pods"


def annotate(sample, value):
    sample.replace(
        DASHBOARD, "    metadata:\n", f"    metadata:\n      annotations:\n        roll: {value}\n"
    )


def failing(sample):
    annotate(sample, "{{ randAlpha 16 }}")


def passing(sample):
    """The Secret is random at the first install only."""
    annotate(sample, '{{ include (print .Template.BasePath "/session.yaml") . | sha256sum | quote }}')


def test_it_points_at_the_field(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert (finding.level, finding.location.line) == (Level.WARNING, sample.line_of(DASHBOARD, "roll:"))
    assert finding.message.endswith(
        "`spec.template.metadata.annotations.roll` differs at each render. "
        "Every upgrade restarts the pods of `Deployment dashboard`."
    )


def test_an_old_one_is_not_blamed_on_an_edit(sample, review):
    failing(sample)
    sample.commit()
    sample.replace(DASHBOARD, "dashboard:1", "dashboard:2")
    assert review.findings(RULE) == []


def test_several_workloads_of_a_release_are_one_finding(sample, review):
    failing(sample)
    second = (sample.path / DASHBOARD).read_text().replace("name: dashboard\n", "name: worker\n")
    sample.template("dashboard", "worker.yaml", second)
    assert "`Deployment dashboard` and `Deployment worker`" in review.one(RULE).message


@pytest.mark.parametrize(("secret", "warnings"), [("token", 0), ("another", 1)])
def test_a_value_that_the_parent_pins_once_it_exists(sample, review, secret, warnings):
    child = (
        '{{ $kept := lookup "v1" "Secret" .Release.Namespace "' + secret + '" }}\n'
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: child}\n"
        "spec:\n  chartRef: {name: acme-backup-default-backup}\n"
        '  values: {token: "{{ dig "data" "token" "" $kept }}"}\n'
    )
    made = (
        "{{ $token := .Values.token | default (randAlpha 16) }}\n"
        "apiVersion: v1\nkind: Secret\nmetadata: {name: token}\ndata: {token: {{ $token }}}\n---\n"
        "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: user}\n"
        "spec: {template: {metadata: {annotations: {sum: {{ sha256sum $token | quote }}}}}}\n"
    )
    sample.template("certs", "child.yaml", child)
    sample.template("backup", "made.yaml", '{{ if eq .Release.Name "child" }}' + made + "{{ end }}")
    assert len(review.findings(RULE)) == warnings

import pytest

from bot.errors import CozybotError
from rules.report import Status
from rules.rule import Level
from tests.sample import ROOT

RULE = "manifest/schema"
DEPLOYMENT = "packages/system/dashboard/templates/deployment.yaml"
CERTIFICATE = "packages/system/dashboard/templates/certificate.yaml"
CRD = "packages/system/certs/crds/certificates.yaml"
FLUX = "internal/fluxinstall/manifests/fluxcd.yaml"
SECRET = "apiVersion: v1\nkind: Secret\nmetadata: {name: keys, annotations: {%s}}\n%s\n"


def failing(sample):
    sample.replace(DEPLOYMENT, "  template:\n", "  template:\n    paused: false\n    minReadySeconds: 1\n")


def passing(sample):
    sample.replace(DEPLOYMENT, "  template:\n", "  paused: false\n  minReadySeconds: null\n  template:\n")


def test_misplaced_fields_are_one_finding_that_says_where_they_belong(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert (finding.level, finding.presets) == (Level.ERROR, ("full", "hosted"))
    assert (finding.location.path, finding.location.line) == (
        DEPLOYMENT,
        sample.line_of(DEPLOYMENT, "paused"),
    )
    assert "under `spec.template`" in finding.message
    assert finding.message.endswith("`paused` and `minReadySeconds`.")
    assert "`paused` as `spec.paused`" in finding.help


def test_an_old_fault_stays_old_and_one_more_field_is_new(sample, review):
    failing(sample)
    sample.commit()
    sample.replace(DEPLOYMENT, "dashboard:1", "dashboard:2")
    assert review.findings(RULE) == []
    assert review.one(RULE, Status.EXISTING)
    sample.replace(DEPLOYMENT, "  template:\n", "  template:\n    other: 1\n")
    finding = review.one(RULE)
    assert (finding.level, finding.message[-8:]) == (Level.ERROR, "`other`.")


def test_a_changed_crd_is_checked_against_unchanged_objects(sample, review):
    sample.replace(CRD, "host:", "hosts:")
    finding = review.one(RULE)
    assert (finding.level, finding.location.path) == (Level.ERROR, CERTIFICATE)
    assert "`host` as `spec.hosts`" in finding.help


def test_a_secret_is_not_shown_and_a_random_value_is_no_fault(sample, review):
    sample.template("certs", "keys.yaml", SECRET % ("", "data: {a: hunter2!, b: {{ randAlpha 8 }}}"))
    finding = review.one(RULE)
    assert "`data.a` must be base64." in finding.message
    assert "hunter2" not in finding.message + finding.help


@pytest.mark.parametrize(
    ("hook", "levels"), [("pre-upgrade", [Level.ERROR]), ("pre-delete", [Level.WARNING]), ("test", [])]
)
def test_a_hook_is_as_bad_as_the_step_that_it_fails(sample, review, hook, levels):
    sample.template("certs", "keys.yaml", SECRET % (f"helm.sh/hook: {hook}", "foo: bar"))
    assert [finding.level for finding in review.findings(RULE)] == levels


def test_an_older_flux_drops_unknown_fields(sample, review):
    sample.write(FLUX, "kind: Namespace\n")
    failing(sample)
    finding = review.one(RULE)
    assert finding.level is Level.WARNING
    assert "drops them" in finding.message


def test_a_mutating_webhook_may_mend_a_value(sample, review):
    sample.replace(CERTIFICATE, "spec:\n", "spec:\n  days: null\n")
    assert review.one(RULE).level is Level.ERROR
    sample.template(
        "certs",
        "webhook.yaml",
        """
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: defaults}
webhooks: [{name: defaults.acme.example, rules: [{apiGroups: [certs.acme.example]}]}]
""",
    )
    assert review.one(RULE).level is Level.WARNING


def test_a_crd_that_is_installed_before_the_root_chart_counts(sample, review):
    crd = sample.read(CRD).replace("certs.acme.example", "cozystack.io").replace("Certificate", "Package")
    sample.write(
        "internal/crdinstall/manifests/cozystack.io_packages.yaml",
        crd.replace("name: v1", "name: v1alpha1").replace("host:", "variant:"),
    )
    sample.replace(f"{ROOT}/templates/packages.yaml", "  variant:", "  varient:")
    assert "`varient` as `spec.variant`" in review.one(RULE).help


def test_a_kubernetes_version_without_schemas_is_refused(sample, review):
    sample.write(".cozybot.yaml", "kubernetesVersion: '1.9'\n")
    with pytest.raises(CozybotError, match=r"no schemas for Kubernetes 1\.9\. Set kubernetesVersion"):
        review.audit()


def test_a_flux_that_starts_to_apply_server_side_makes_old_faults_errors(sample, review):
    sample.write(FLUX, "kind: Namespace\n")
    failing(sample)
    sample.commit()
    sample.append(FLUX, "serverSideApply: {}\n")
    sample.write("go.mod", "module acme.example/platform\n")
    assert review.one(RULE).level is Level.ERROR


def test_one_unknown_marker_all_over_a_charts_crds_is_one_finding(sample, review):
    crd = "packages/system/certs/crds/certificates.yaml"
    for scalar in "string", "integer":
        sample.replace(crd, f"type: {scalar}\n", f"type: {scalar}\n                x-acme-options: a\n")
    assert "`x-acme-options in certificates.certs.acme.example`" in review.one("manifest/schema").message


def test_a_fault_follows_its_renamed_object(sample, review):
    path = sample.template("dashboard", "keys.yaml", SECRET % ("", "foo: bar"))
    sample.commit()
    sample.replace(path, "name: keys", "name: tokens")
    assert [each.status for each in review.report().findings if each.rule == RULE] == [Status.EXISTING]
    sample.append(path, "other: 1\n")
    assert review.one(RULE).message.endswith("At fault: `other`.")


def test_a_fault_that_is_mended_in_one_chart_and_made_in_another_is_new(sample, review):
    sample.template("dashboard", "keys.yaml", SECRET % ("", "foo: bar"))
    sample.commit()
    sample.template("dashboard", "keys.yaml", SECRET % ("", ""))
    path = sample.template("engine", "keys.yaml", SECRET % ("", "foo: bar"))
    assert review.one(RULE).location.path == path

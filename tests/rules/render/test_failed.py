import pytest

from rules.report import Status
from rules.rule import Level
from tests.sample import ROOT

RULE = "render/failed"
DEPLOYMENT = "packages/system/dashboard/templates/deployment.yaml"
SERVER = "packages/apps/cache/templates/server.yaml"
LIBRARY = "packages/library/acme-lib/templates/_labels.tpl"


def failing(sample):
    sample.replace(DEPLOYMENT, ".Values.replicas", ".Values.scale.replicas")


def passing(sample):
    failing(sample)
    sample.append("packages/system/dashboard/values.yaml", "scale: {replicas: 3}\n")


@pytest.mark.parametrize(
    ("written", "reason"),
    [
        ("{{ .Values.scale.replicas }}", "nil pointer evaluating"),
        ("{{ .Values.replicas | nosuch }}", 'function "nosuch" not defined'),
        ('{{ required "say how many" .Values.count }}', "say how many"),
        ("two: three", "the output is not valid YAML"),
    ],
)
def test_helms_reason_stands_at_the_templates_line(sample, review, written, reason):
    sample.replace(DEPLOYMENT, "{{ .Values.replicas }}", written)
    sample.write(DEPLOYMENT, "{{- /* The output has\nfewer lines. */ -}}\n" + sample.read(DEPLOYMENT))
    finding = review.one(RULE)
    assert reason in finding.message
    assert (finding.level, finding.presets) == (Level.ERROR, ("full", "hosted"))
    assert (finding.location.path, finding.location.line) == (DEPLOYMENT, sample.line_of(DEPLOYMENT, written))


def test_a_broken_library_is_one_finding_at_the_librarys_line(sample, review):
    sample.replace(LIBRARY, "acme\n", "{{ .Values.brand.name }}\n")
    finding = review.one(RULE)
    assert (finding.location.path, finding.location.line) == (LIBRARY, 2)
    assert "`acme-dashboard/dashboard` and `tenant-root/cache-example`" in finding.message


@pytest.mark.parametrize("path", ["network/values-overlay.yaml", "dashboard/values.yaml"])
def test_a_broken_values_file_is_named(sample, review, path):
    path = f"packages/system/{path}"
    sample.append(path, "a: b: c\n")
    location = review.one(RULE).location
    assert (location.path, location.line) == (path, sample.line_of(path, "a: b: c"))


def test_nothing_is_inferred_from_a_release_that_did_not_render(sample, review):
    failing(sample)
    report = review.report()
    assert [each.what for each in report.unchecked] == ["release acme-dashboard/dashboard"]
    assert (report.changes.releases, report.changes.identical_presets) == ((), ())


def test_a_broken_root_chart_removes_and_repairs_nothing(sample, review):
    sample.depend("certs", on="backup")
    sample.commit()
    sample.append(f"{ROOT}/templates/packages.yaml", "{{ nosuch }}")
    report = review.report()
    assert [(each.rule, each.status) for each in report.findings] == [(RULE, Status.NEW)]
    assert (report.changes.releases, report.changes.edges) == ((), ())


def test_a_repair_is_not_blocked_by_what_it_uncovers(sample, review):
    sample.depend("certs", on="backup")
    sample.append(f"{ROOT}/templates/packages.yaml", "{{ nosuch }}")
    sample.commit()
    sample.replace(f"{ROOT}/templates/packages.yaml", "{{ nosuch }}", "")
    assert review.one("graph/missing-package").level is Level.WARNING
    assert review.one(RULE, Status.FIXED)


def test_deleting_the_root_chart_is_an_error(sample, review):
    sample.remove(ROOT)
    assert review.one(RULE).level is Level.ERROR


def test_a_fault_behind_a_switch_is_a_warning_that_names_it(sample, review):
    sample.append("packages/system/dashboard/values.yaml", "debug: false\n")
    sample.append(DEPLOYMENT, "{{ if .Values.debug }}{{ .Values.log.level }}{{ end }}")
    finding = review.one(RULE)
    assert finding.level is Level.WARNING
    assert "`debug=true in acme-dashboard/dashboard`" in finding.message


def test_an_option_that_a_chart_refuses_is_no_fault(sample, review):
    sample.append("packages/system/dashboard/values.yaml", "debug: false\n")
    sample.append(DEPLOYMENT, '{{ if .Values.debug }}{{ fail "debug needs a log level" }}{{ end }}')
    report = review.report()
    assert (report.findings, report.unchecked) == ((), ())


def test_an_application_that_starts_to_refuse_its_defaults_is_an_error(sample, review):
    sample.append(SERVER, '{{ required "name a zone" .Values.zone }}')
    assert review.one(RULE).level is Level.ERROR


def test_an_application_that_always_needed_a_value_is_only_unchecked(sample, review):
    sample.append(SERVER, '{{ required "name a zone" .Values.zone }}')
    report = review.audit()
    assert report.findings == ()
    assert report.unchecked == (("release tenant-root/cache-example", "name a zone"),)


def test_a_chart_that_nothing_installs_gets_a_warning(sample, review):
    sample.append(f"{ROOT}/sources/certs.yaml", "    - name: spare\n      path: system/spare\n")
    sample.write("packages/system/spare/Chart.yaml", "apiVersion: v2\nname: spare\nversion: 0.0.0\n")
    sample.template("spare", "broken.yaml", "{{ .Values.a.b }}")
    assert review.one(RULE).level is Level.WARNING


def test_a_release_that_missed_the_broken_ones_api_is_not_called_changed(sample, review):
    sample.template("certs", "broken.yaml", "{{ nosuch }}")
    assert review.report().changes.releases == ()


def test_a_new_release_that_needs_an_object_from_a_controller_gets_a_warning(sample, review):
    needs = '{{ $bucket := lookup "v1" "Secret" "default" "bucket" }}# {{ index $bucket.data "name" }}'
    sample.template("backup", "bucket.yaml", needs)
    sample.replace(f"{ROOT}/values.yaml", "enabledPackages: []", "enabledPackages: [acme.backup]")
    assert review.one(RULE).level is Level.WARNING


def test_a_reason_that_quotes_a_secret_hides_it(sample, review):
    secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: key}\nstringData: {a: open-sesame}\n"
    sample.template("certs", "key.yaml", secret)
    sample.template(
        "dashboard", "leak.yaml", '{{ (lookup "v1" "Secret" "acme-certs" "key").data.a | b64dec | fail }}'
    )
    report = review.report()
    assert "`***`" in report.findings[0].message
    assert "sesame" not in repr((report.findings, report.unchecked))


def test_a_new_release_that_wants_more_of_a_stand_in_gets_a_warning(sample, review):
    needs = (
        '{{ $secret := lookup "v1" "Secret" "tenant-root" "bucket-example" }}'
        "{{ $info := fromJson (b64dec $secret.data.BucketInfo) }}# {{ $info.spec.secretS3.endpoint }}"
    )
    path = sample.template("backup", "bucket.yaml", needs)
    sample.replace(f"{ROOT}/values.yaml", "enabledPackages: []", "enabledPackages: [acme.backup]")
    assert review.findings(RULE) == []
    sample.replace(path, "secretS3", "secretAzure")
    assert review.one(RULE).level is Level.WARNING

import pytest

from rules.rule import Level
from tests.rules.upgrade.changes import (
    CACHE,
    DASHBOARD,
    assert_skeleton_handles,
    claim,
    document,
    hook,
    job,
    migrate,
    rewrite,
    widgets,
)
from tests.sample import ROOT

RULE = "upgrade/immutable-field"
DELETE = "kubectl delete deployment dashboard -n acme-dashboard --ignore-not-found"


def failing(sample):
    sample.replace(DASHBOARD, "app: dashboard", "app: web")


def passing(sample):
    sample.replace(DASHBOARD, "name: dashboard", "name: web")
    failing(sample)


def test_a_selector_gets_the_number_and_a_script(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert (finding.level, finding.presets) == (Level.ERROR, ("full", "hosted"))
    assert finding.message.endswith("It cannot change `spec.selector of Deployment dashboard`.")
    assert (finding.location.path, finding.location.line) == (
        DASHBOARD,
        sample.line_of(DASHBOARD, "selector"),
    )
    assert "add migration 3 and set `migrations.targetVersion` to 4" in finding.help
    assert finding.edit.endswith(
        "kubectl delete deployment.apps dashboard -n acme-dashboard --ignore-not-found\n\n"
        "stamp_cozystack_version 4"
    )
    assert_skeleton_handles(sample, review, finding)


def test_a_migration_that_only_scales_it_is_not_enough(sample, review):
    failing(sample)
    migrate(sample, "kubectl -n acme-dashboard scale deployment dashboard --replicas=0")
    finding = review.one(RULE)
    assert finding.level is Level.ERROR
    assert "add migration 4" in finding.help


@pytest.mark.parametrize(("when", "level"), [("pre-upgrade", Level.NOTE), ("post-upgrade", Level.ERROR)])
def test_a_hook_that_only_an_upgrade_renders(sample, review, when, level):
    failing(sample)
    sample.template(
        "dashboard", "fix.yaml", f"{{{{ if .Release.IsUpgrade }}}}\n{hook(DELETE, when)}{{{{ end }}}}"
    )
    finding = review.one(RULE)
    assert finding.level is level
    assert ("Handled by the hook `Job fix`" in finding.message) == (level is Level.NOTE)


def test_a_chart_that_looks_up_the_old_selector_keeps_it(sample, review):
    live = '(lookup "apps/v1" "Deployment" .Release.Namespace "dashboard")'
    sample.replace(
        DASHBOARD, "app: dashboard", f'app: {{{{ dig "spec" "selector" "matchLabels" "app" "web" {live} }}}}'
    )
    assert review.findings(RULE) == []


def test_an_application_is_migrated_instance_by_instance(sample, review):
    sample.replace(f"{CACHE}/values.yaml", "1Gi", "2Gi")
    finding = review.one(RULE)
    assert "spec.volumeClaimTemplates of StatefulSet cache-example" in finding.message
    assert '"${release}" -n "$namespace" --ignore-not-found --cascade=orphan' in finding.edit
    assert_skeleton_handles(sample, review, finding)


def test_a_strategy_is_patched(sample, review):
    sample.replace(DASHBOARD, "  selector:", "  strategy: {type: Recreate}\n  selector:")
    finding = review.one(RULE)
    assert "spec.strategy.type of Deployment dashboard to Recreate" in finding.message
    assert_skeleton_handles(sample, review, finding)


@pytest.mark.parametrize(
    ("name", "extra", "found"),
    [
        ("setup", {}, 1),
        ("setup", {"annotations": {"helm.sh/hook": "post-upgrade"}}, 0),
        ("setup", {"ttlSecondsAfterFinished": 60}, 0),
        ("setup-{{ .Release.Revision }}", {}, 0),
    ],
)
def test_only_a_job_that_is_still_there_is_fixed(sample, review, name, extra, found):
    rewrite(sample, job(name, ["old"], **extra), job(name, ["new"], **extra))
    assert len(review.findings(RULE)) == found


def test_a_custom_resource_is_held_to_its_schema(sample, review):
    sample.template(
        "certs",
        "crd.yaml",
        widgets(zone={"type": "string", "x-kubernetes-validations": [{"rule": "self == oldSelf"}]}),
    )
    rewrite(
        sample,
        *(document("acme.example/v1", "Widget", "one", spec={"zone": zone}) for zone in "ab"),
        "dashboard",
    )
    assert "spec.zone of Widget one" in review.one(RULE).message


def test_a_forced_upgrade_is_a_warning(sample, review):
    spec = {"chartRef": {"name": "acme-backup-default-backup"}, "upgrade": {"force": True}}
    sample.template(
        "engine", "child.yaml", document("helm.toolkit.fluxcd.io/v2", "HelmRelease", "child", spec=spec)
    )
    sample.commit()
    sample.replace(
        "packages/system/backup/templates/controller.yaml", "app: backup-controller", "app: backup"
    )
    (finding,) = (each for each in review.findings(RULE) if "acme-engine/child" in each.message)
    assert finding.level is Level.WARNING
    assert "`upgrade.force`" in finding.message


def test_an_object_that_only_an_option_renders(sample, review):
    sample.append("packages/system/dashboard/values.yaml", "setup: false\n")
    jobs = (f"{{{{ if .Values.setup }}}}\n{job('setup', [word])}{{{{ end }}}}" for word in ("old", "new"))
    rewrite(sample, *jobs, "dashboard")
    finding = review.one(RULE)
    assert finding.level is Level.WARNING
    assert finding.message.endswith("This shows with `setup=true in acme-dashboard/dashboard`.")


def test_an_optional_package_is_a_warning(sample, review):
    sample.replace(
        "packages/system/backup/templates/controller.yaml", "app: backup-controller", "app: backup"
    )
    finding = review.one(RULE)
    assert finding.level is Level.WARNING
    assert finding.message.endswith("This shows with `acme.backup enabled`.")


def test_a_migration_that_forgets_the_namespace_is_not_enough(sample, review):
    failing(sample)
    migrate(sample, DELETE.replace("-n acme-dashboard", ""))
    assert review.one(RULE).level is Level.ERROR


def test_the_script_warns_before_it_deletes_data(sample, review):
    rewrite(sample, claim(), claim().replace("ReadWriteOnce", "ReadWriteMany"))
    assert "# This deletes its data. Save that first.\nkubectl delete" in review.one(RULE).edit


def test_no_name_makes_the_script_delete_other_objects(sample, review):
    def bindings(role):
        kind = "rbac.authorization.k8s.io/v1", "ClusterRoleBinding"
        reference = {"kind": "ClusterRole", "name": role}
        return "---\n".join(document(*kind, name, roleRef=reference) for name in ("--all", "*", "$(a) b"))

    rewrite(sample, bindings("view"), bindings("edit"))
    delete = "kubectl delete clusterrolebinding.rbac.authorization.k8s.io"
    assert {line for line in review.one(RULE).edit.splitlines() if "kubectl" in line} == {
        f"{delete}{name} --ignore-not-found" for name in ("/--all", " NAME", " '$(a) b'")
    }


def test_a_chart_with_two_releases_is_one_finding(sample, review):
    failing(sample)
    alone = review.one(RULE)
    sample.git("checkout", ".")
    sample.replace(DASHBOARD, "metadata:\n  name: dashboard", "metadata:\n  name: {{ .Release.Name }}")
    second = "{name: web, path: system/dashboard, libraries: [acme-lib], install: {namespace: acme-web}}"
    sample.append(f"{ROOT}/sources/dashboard.yaml", f"    - {second}\n")
    sample.commit()
    failing(sample)
    finding = review.one(RULE)
    assert finding.id == alone.id
    assert finding.message.endswith(
        "does this in `acme-web/web`. It cannot change `spec.selector of Deployment dashboard`."
    )
    assert "dashboard -n acme-dashboard" in finding.edit
    assert "web -n acme-web" in finding.edit
    migrate(sample, DELETE)
    assert [each.level for each in review.findings(RULE)] == [Level.ERROR, Level.NOTE]

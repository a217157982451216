from rules.rule import Level
from tests.rules.upgrade.changes import PACKAGES, assert_skeleton_handles, claim, document, migrate, rewrite
from tests.sample import ROOT

RULE = "upgrade/release-removed"
SOURCE = f"{ROOT}/sources/dashboard.yaml"


def failing(sample):
    sample.replace(SOURCE, "namespace: acme-dashboard", "namespace: acme-web")


def passing(sample):
    """The Package is kept, so its release is not uninstalled."""
    sample.replace(PACKAGES, '{{ include "package" "acme.dashboard" }}', "")


def uninstall(sample):
    sample.replace(SOURCE, "      install:\n        namespace: acme-dashboard\n", "")


def test_a_move_to_another_namespace(sample, review):
    failing(sample)
    finding = review.one("upgrade/")
    assert (finding.rule, finding.level, finding.location.path) == (RULE, Level.ERROR, SOURCE)
    assert finding.message.startswith("Release `acme-dashboard/dashboard` becomes `acme-web/dashboard`")
    assert_skeleton_handles(sample, review, finding)


def test_a_removal_without_data_is_a_warning(sample, review):
    uninstall(sample)
    assert review.one(RULE).level is Level.WARNING


def test_a_removal_with_data_is_an_error(sample, review):
    sample.template("dashboard", "claim.yaml", claim())
    sample.commit()
    uninstall(sample)
    finding = review.one("upgrade/")
    assert finding.level is Level.ERROR
    assert finding.message.endswith("That deletes `PersistentVolumeClaim data`.")
    assert '{"spec":{"suspend":true}}' in finding.edit
    assert_skeleton_handles(sample, review, finding)


def test_an_annotation_does_not_stop_an_uninstall(sample, review):
    sample.template("dashboard", "claim.yaml", claim())
    sample.commit()
    uninstall(sample)
    migrate(sample, "kubectl annotate pvc data -n acme-dashboard helm.sh/resource-policy=keep")
    assert review.one(RULE).level is Level.ERROR


def test_a_child_that_only_running_clusters_keep(sample, review):
    spec = {"chartRef": {"name": "acme-backup-default-backup"}}
    child = document("helm.toolkit.fluxcd.io/v2", "HelmRelease", "child", spec=spec)
    rewrite(sample, child, f"{{{{ if .Release.IsUpgrade }}}}\n{child}{{{{ end }}}}")
    assert review.findings("upgrade/") == []


def test_deleting_the_helmrelease_does_not_settle_a_rename(sample, review):
    failing(sample)
    migrate(sample, "kubectl delete hr dashboard -n acme-dashboard")
    assert review.one(RULE).level is Level.ERROR


def test_a_rename_names_the_objects_that_both_releases_render(sample, review):
    sample.append(SOURCE, "        releaseName: web\n")
    assert "`Deployment dashboard`" in review.one(RULE).message


def test_a_script_may_select_it_by_the_profiles_label(sample, review):
    sample.write(".cozybot.yaml", "upgrade: {packageLabel: acme.example/package}\n")
    sample.commit()
    uninstall(sample)
    migrate(sample, "kubectl delete hr -A -l acme.example/package=acme.dashboard")
    assert review.one(RULE).level is Level.NOTE

from rules.rule import Level
from tests.rules.upgrade.changes import PACKAGES, assert_skeleton_handles, migrate
from tests.sample import ROOT

RULE = "upgrade/left-behind"


def failing(sample):
    sample.replace(PACKAGES, '{{ include "package" "acme.dashboard" }}', "")


def passing(sample):
    sample.replace(f"{ROOT}/templates/_package.tpl", "helm.sh/resource-policy: keep", "{}")
    sample.commit()
    failing(sample)


def test_a_kept_package_names_its_releases(sample, review):
    failing(sample)
    finding = review.one("upgrade/")
    assert (finding.rule, finding.level) == (RULE, Level.WARNING)
    assert finding.message.endswith("That orphans `release acme-dashboard/dashboard`.")
    assert_skeleton_handles(sample, review, finding)


def test_a_migration_about_other_releases_is_not_enough(sample, review):
    failing(sample)
    migrate(
        sample, 'for name in $(kubectl get hr -A -l kind=Cache -o name); do kubectl delete hr "$name"; done'
    )
    assert review.one(RULE).level is Level.WARNING


def test_an_application_leaves_its_instances(sample, review):
    sample.write("packages/system/cache-rd/templates/definition.yaml", "")
    finding = review.one("upgrade/")
    assert finding.message.endswith("That orphans `each Cache that a tenant has`.")
    assert_skeleton_handles(sample, review, finding)

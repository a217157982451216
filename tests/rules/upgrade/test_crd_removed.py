from rules.rule import Level
from tests.rules.upgrade.changes import assert_skeleton_handles, rewrite, widgets

RULE = "upgrade/crd-removed"


def failing(sample):
    rewrite(sample, widgets(), None)


def passing(sample):
    failing(sample)
    sample.template("engine", "renamed.yaml", widgets())


def test_it_is_an_error(sample, review):
    failing(sample)
    finding = review.one("upgrade/")
    assert (finding.rule, finding.level) == (RULE, Level.ERROR)
    assert finding.message.endswith("every object of `widgets.acme.example`.")
    assert_skeleton_handles(sample, review, finding)


def test_a_move_to_the_crds_folder_deletes_it_too(sample, review):
    failing(sample)
    sample.write("packages/system/engine/crds/widgets.yaml", widgets())
    assert review.one(RULE).level is Level.ERROR


def test_a_kept_one_is_a_leftover(sample, review):
    rewrite(sample, widgets({"helm.sh/resource-policy": "keep"}), None)
    finding = review.one(RULE)
    assert finding.level is Level.WARNING
    assert_skeleton_handles(sample, review, finding)


def test_a_kept_one_that_another_release_has_is_no_leftover(sample, review):
    kept = widgets({"helm.sh/resource-policy": "keep"})
    sample.template("certs", "widgets.yaml", kept)
    rewrite(sample, kept, None)
    assert review.findings(RULE) == []

from rules.rule import Level
from tests.rules.upgrade.changes import assert_skeleton_handles, rewrite, widgets

RULE = "upgrade/crd-version"
BOTH = {"v1": (True, False), "v2": (True, True)}


def failing(sample):
    rewrite(sample, widgets(), widgets(versions={"v2": (True, True)}))


def passing(sample):
    rewrite(sample, widgets(), widgets(versions=BOTH))


def test_a_stored_version_is_an_error(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert finding.level is Level.ERROR
    assert finding.message.endswith("`stored version v1 of widgets.acme.example`.")
    assert_skeleton_handles(sample, review, finding)


def test_a_served_version_is_a_warning(sample, review):
    rewrite(sample, widgets(versions=BOTH), widgets(versions={**BOTH, "v1": (False, False)}))
    assert review.one(RULE).level is Level.WARNING

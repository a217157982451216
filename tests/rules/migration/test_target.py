from tests.sample import MIGRATIONS, ROOT

RULE = "migration/target"
VALUES = f"{ROOT}/values.yaml"


def failing(sample):
    sample.write(f"{MIGRATIONS}/3", "stamp_cozystack_version 4\n")


def passing(sample):
    failing(sample)
    sample.replace(VALUES, "targetVersion: 3", 'targetVersion: "4"')


def test_the_line_and_the_edit_are_given(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert "migration 3 never runs" in finding.message
    assert (finding.location.path, finding.location.line) == (VALUES, sample.line_of(VALUES, "targetVersion"))
    assert finding.edit == "targetVersion: 4"


def test_a_target_past_the_scripts(sample, review):
    sample.replace(VALUES, "targetVersion: 3", "targetVersion: 4")
    assert "stops at 3, which does not exist" in review.one(RULE).message

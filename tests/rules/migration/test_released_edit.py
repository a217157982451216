from rules.rule import Level
from tests.sample import MIGRATIONS

RULE = "migration/released-edit"


def failing(sample):
    sample.git("tag", "v1.0.0")
    sample.replace(f"{MIGRATIONS}/2", "generation=2", "generation=two")


def passing(sample):
    sample.git("tag", "nightly")
    sample.replace(f"{MIGRATIONS}/2", "generation=2", "generation=two")


def test_it_is_a_note_that_names_the_release(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert finding.level is Level.NOTE
    assert finding.message.startswith("Migration 2 is in release `v1.0.0`")


def test_a_comment_does_not_count(sample, review):
    sample.git("tag", "v1.0.0")
    sample.append(f"{MIGRATIONS}/2", "# Done.\n")
    assert review.findings(RULE) == []

from rules.model.change import PullContext
from rules.rule import Level
from tests.rules.upgrade.changes import migrate
from tests.sample import MIGRATIONS

RULE = "migration/number-taken"


def failing(sample):
    migrate(sample, "true")
    return {"pull": PullContext(added_by_others={7: (f"{MIGRATIONS}/3",), 8: ("README.md",)})}


def passing(sample):
    migrate(sample, "true")
    return {"pull": PullContext(added_by_others={7: (f"{MIGRATIONS}/4",)})}


def test_another_pull_request_is_a_warning(sample, review):
    finding = review.one(RULE, **failing(sample))
    assert (finding.level, finding.message) == (
        Level.WARNING,
        "Migration 3 is also added by open pull request #7.",
    )


def test_the_base_is_an_error_although_the_branches_conflict(sample, review):
    start = sample.git("rev-parse", "HEAD")
    migrate(sample, "kubectl get pods")
    sample.commit()
    sample.branch("feature", start)
    migrate(sample, "kubectl get nodes")
    sample.commit()
    finding = review.one(RULE, base="main")
    assert (finding.level, finding.edit) == (Level.ERROR, f"git mv {MIGRATIONS}/3 {MIGRATIONS}/4")

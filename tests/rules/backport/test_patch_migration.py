from rules.model.backport import Outcome
from rules.model.change import PullContext
from tests.sample_lines import BACKPORT, add_migration, cut


def passing(sample):
    add_migration(sample, 3, "kubectl delete job old")


def failing(sample):
    passing(sample)
    return {"pull": PullContext(base_branch="release-1.4")}


def test_a_backport_of_a_migration_is_warned_of_and_its_number_is_sound(sample, review):
    cut(sample)
    passing(sample)
    [finding] = [f for f in review.report(**BACKPORT).backports[0].findings if f.rule.startswith("backport/")]
    assert finding.message == "A patch release of `release-1.4` would carry migration 3."


def test_it_is_said_even_where_the_pick_conflicts(sample, review):
    cut(sample)
    passing(sample)
    sample.commit()
    add_migration(sample, 4, "kubectl delete job older")
    [backport] = review.report(**BACKPORT).backports
    assert backport.outcome is Outcome.CONFLICT
    assert [each.rule for each in backport.findings] == ["backport/patch-migration"]

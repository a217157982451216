from rules.rule import Level
from tests.sample_lines import BACKPORT, NOTES, merged_pull, with_notes


def passing(sample):
    with_notes(sample)
    sample.replace(NOTES, "line 5.", "ours")
    return BACKPORT


def failing(sample):
    with_notes(sample)
    with merged_pull(sample, 7):
        sample.replace(NOTES, "line 5.", "earlier")
    sample.replace(NOTES, "earlier", "ours")
    return BACKPORT


def test_it_warns_and_says_what_to_pick_first(sample, review):
    report = review.report(**failing(sample))
    [finding] = report.findings
    assert (report.conclusion, finding.level, finding.location.path) == ("success", Level.WARNING, NOTES)
    assert finding.message == f"The backport to `release-1.4` will stop at a conflict in `{NOTES}`."
    assert finding.help.startswith("Backport `#7` first")

from rules.report import Status
from tests.sample import faults
from tests.sample_lines import cut, labelled


def failing(sample, before=("release-1.5",), after=("release-1.6",)):
    cut(sample, *before)
    faults.depend_on_optional(sample)
    sample.commit()
    cut(sample, *after)
    sample.commit("Go on")
    sample.git("revert", "--no-commit", "HEAD^")


def passing(sample):
    failing(sample)
    return labelled("backport")


def test_it_names_only_the_branches_that_have_the_fault(sample, review):
    failing(sample)
    finding = review.one("backport/")
    assert finding.message == "`release-1.6` also has a fault that this repairs."
    assert finding.help == "Label it `backport` to repair it there."


def test_only_maintained_branches_count(sample, review):
    failing(sample, before=("release-1.7",), after=("release-1.8", "release-1.9", "release-1.10"))
    assert review.one("backport/").message.startswith("`release-1.10` and `release-1.9` also have")


def test_with_the_label_the_backport_shows_the_same_repair(sample, review):
    report = review.report(**passing(sample))
    [backport] = report.backports
    repaired = [each.id for each in backport.findings if each.status is Status.FIXED]
    assert repaired
    assert repaired == [each.id for each in report.having(Status.FIXED)]


def test_no_branch_is_rendered_when_nothing_is_repaired(sample, review):
    faults.add_edge(sample)
    review.report()
    sample.git("stash")
    sample.branch("release-1.6")
    sample.template("certs", "unseen.yaml", "# Nothing has rendered this.\n")
    sample.commit()
    sample.switch("main")
    sample.git("stash", "pop")
    cache = review._where["cache_dir"]
    before = set(cache.rglob("*"))
    review.report()
    assert set(cache.rglob("*")) == before

from bot.backports.trial import told_on_the_base
from rules.model.backport import Backport, Outcome
from rules.rule import Level
from tests.bot.reports.examples import finding, report
from tests.sample import ROOT, faults
from tests.sample_lines import BACKPORT, cut


def passing(sample):
    cut(sample)
    faults.add_edge(sample)
    return BACKPORT


def failing(sample):
    cut(sample)
    sample.replace(
        f"{ROOT}/templates/packages.yaml", 'has "acme.backup" .Values.bundles.enabledPackages', "true"
    )
    sample.commit("Always install backups")
    faults.depend_on_optional(sample)
    return BACKPORT


def test_an_error_on_the_target_is_a_warning_on_the_base(sample, review):
    report = review.report(**failing(sample))
    [warning] = [each for each in report.findings if each.rule.startswith("backport/")]
    [error] = [each for each in report.backports[0].findings if each.level is Level.ERROR]
    assert (report.conclusion, warning.level) == ("success", Level.WARNING)
    assert "acme.backup" in error.message
    assert warning.message.startswith(
        f"This picks cleanly onto `release-1.4`, but would break it. {error.message}"
    )


def test_a_fault_that_the_base_gets_too_is_not_told_twice(sample, review):
    cut(sample)
    faults.depend_on_optional(sample)
    report = review.report(**BACKPORT)
    assert "graph/missing-package" in [each.rule for each in report.backports[0].findings]
    assert "backport/broken" not in [each.rule for each in report.findings]


def test_a_fault_that_is_worse_on_the_target_is_told_again():
    target = Backport(
        target="line", outcome=Outcome.CLEAN, findings=(finding(id="same"), finding(id="worse"))
    )
    both = report(finding(id="same"), finding(id="worse", level=Level.NOTE), backports=(target,))
    assert told_on_the_base(both) == {"same"}

from rules.rule import Level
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

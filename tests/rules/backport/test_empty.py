from tests.sample_lines import BACKPORT, LINE, NOTES, on, with_notes


def passing(sample):
    with_notes(sample)
    with on(sample, LINE):
        sample.replace(NOTES, "line 5.", "both")
    sample.branch("feature")
    sample.replace(NOTES, "line 5.", "both")
    sample.replace(NOTES, "line 20.", "ours")
    sample.commit("Edit two lines")
    return {**BACKPORT, "base": "main"}


def failing(sample):
    with_notes(sample)
    with on(sample, LINE):
        sample.replace(NOTES, "line 5.", "both")
    sample.branch("feature")
    sample.replace(NOTES, "line 20.", "ours")
    sample.commit("Edit one line")
    sample.replace(NOTES, "line 5.", "both")
    sample.commit("Edit another")
    return {**BACKPORT, "base": "main"}


def test_the_commands_leave_the_empty_commit_out(sample, review):
    report = review.report(**failing(sample))
    [finding], [backport] = report.findings, report.backports
    assert "`Edit another` changes nothing there" in finding.message
    assert backport.commands[1:] == (f"git cherry-pick -x {sample.git('rev-parse', 'HEAD^')[:12]}",)

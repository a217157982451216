from tests.sample import faults
from tests.sample_lines import cut, labelled


def failing(sample):
    cut(sample, "release-1.4", "release-1.4.2")
    faults.edit_readme(sample)
    return labelled("backport-previous")


def passing(sample):
    cut(sample, "release-1.3")
    return failing(sample)


def test_too_few_release_branches(sample, review):
    assert review.one("backport/", **failing(sample)).message.endswith(
        "The label `backport-previous` needs at least 2 release lines. "
        "The newest release branch is `release-1.4`."
    )


def test_no_release_branches(review):
    finding = review.one("backport/", **labelled("backport"))
    assert finding.message.endswith("This repository has no release branches, named `release-X.Y`.")


def test_a_missing_branch_does_not_stop_the_other_targets(sample, review):
    failing(sample)
    report = review.report(backports=("--all", "release-1.4"))
    assert "There is no branch or commit `--all`." in report.findings[0].message
    assert (report.conclusion, [each.target for each in report.backports]) == ("success", ["release-1.4"])


def test_a_shallow_clone_is_named_as_the_cause(sample, review, tmp_path):
    cut(sample)
    sample.commit()
    sample.git("clone", "--depth=1", sample.path.as_uri(), str(tmp_path / "shallow"))
    finding = review.one("backport/", repo=tmp_path / "shallow", **labelled("backport"))
    assert "This clone is shallow" in finding.message

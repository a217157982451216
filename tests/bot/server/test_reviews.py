"""From a webhook to the check and the comment, through the real server."""

import pytest

from tests.sample import Sample


def test_a_fault_fails_the_check_and_its_fix_updates_the_same_comment(server, hosted):
    pull = hosted.open_pull("depend_on_optional")
    server.wait_until_idle()

    [check], [review] = pull.checks, pull.reviews
    assert (check.name, check.conclusion) == ("cozybot", "failure")
    assert "acme.backup" in check.summary
    assert "acme.backup" in review.body

    pull.push("edit_readme")
    server.wait_until_idle()

    assert pull.conclusions == ["success"]
    assert pull.reviews == [review]
    assert "acme.backup" not in review.body


@pytest.mark.parametrize(
    ("branch", "comments"), [("edit_readme", 0), ("add_edge", 1), ("tolerate_everything", 1)]
)
def test_a_sound_change_passes_and_gets_a_comment_only_if_noteworthy(server, hosted, branch, comments):
    pull = hosted.open_pull(branch)
    server.wait_until_idle()

    assert pull.conclusions == ["success"]
    assert len(pull.comments) == comments


def test_a_repository_without_a_platform_fails_with_the_reason(server, github, tmp_path):
    sample = Sample(tmp_path / "empty")
    sample.git("rm", "-r", ".")
    sample.write("README.md", "Nothing here.\n")
    sample.commit()
    sample.branch("topic")
    sample.write("README.md", "Still nothing.\n")
    pull = github.add_repository("acme/empty", sample.path).open_pull(sample.commit())
    server.wait_until_idle()

    [check] = pull.checks
    assert (check.conclusion, check.title) == ("failure", "Could not check this pull request")
    assert "platform" in check.summary
    assert "crashed" not in check.summary

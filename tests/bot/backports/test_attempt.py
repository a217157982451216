import subprocess
from shutil import which

import pytest

from bot.backports.branches import Branches
from bot.git.repository import Repository
from rules.model.backport import Outcome
from rules.model.profile.backports import BackportsProfile
from tests.sample_lines import BACKPORT, LINE, NOTES, cut, labelled, merged_pull, on, with_notes


@pytest.fixture
def backport(sample, review):
    with_notes(sample)

    def backport(**request):
        [only] = review.report(**{"base": "main", **BACKPORT, **request}).backports
        return only

    return backport


def edit(sample, old, new, subject="Edit a line"):
    sample.replace(NOTES, old, new)
    return sample.commit(subject)


def names(backport):
    return [each.name for each in backport.prerequisites]


def test_only_pulls_that_touch_the_lines_and_are_not_backported_are_named(sample, backport):
    for number, old, new in (1, "line 5.", "one"), (2, "line 20.", "two"), (3, "one", "three"):
        with merged_pull(sample, number):
            sample.replace(NOTES, old, new)
    with on(sample, LINE):
        sample.git("cherry-pick", "--no-commit", "pull-1")
    sample.branch("feature")
    edit(sample, "line 28.", "harmless")
    stop = edit(sample, "three", "ours")
    found = backport()
    assert (found.outcome, found.stopped_at.id, found.conflicts) == (
        Outcome.CONFLICT,
        stop,
        ((NOTES, "content"),),
    )
    assert (names(found), found.proven) == (["#3"], True)


def test_a_conflict_is_told_although_git_aborts_on_its_lines(sample, backport, tmp_path, monkeypatch):
    with merged_pull(sample, 1):
        sample.replace(NOTES, "line 5.", "one")
    sample.branch("feature")
    edit(sample, "one", "ours")
    wrapper = tmp_path / "git"
    wrapper.write_text(f'#!/bin/sh\ncase "$*" in *" -L"*) kill -ABRT $$;; esac\nexec {which("git")} "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    assert names(backport()) == ["#1"]


def test_what_a_prerequisite_needs_is_added_and_the_commands_do_the_job(sample, backport):
    edit(sample, "line 20.", "squashed", "Reword a line (#1)")
    with merged_pull(sample, 2):
        sample.replace(NOTES, "squashed", "two")
        sample.replace(NOTES, "line 5.", "five")
    sample.branch("feature")
    edit(sample, "five", "ours")
    found = backport()
    assert (names(found), found.proven) == (["#1", "#2"], True)
    for command in found.commands:
        sample.git(*command.split()[1:])
    assert sample.git("branch", "--show-current") == "backport-to-release-1.4"
    assert sample.git("diff", "feature") == ""


def test_nothing_is_claimed_where_the_target_went_its_own_way(sample, backport):
    with on(sample, LINE):
        sample.replace(NOTES, "line 5.", "theirs")
    with merged_pull(sample, 1):
        sample.replace(NOTES, "line 5.", "one")
    sample.branch("feature")
    edit(sample, "one", "ours")
    found = backport()
    assert (names(found), found.proven, found.commands[-1]) == (["#1"], False, "git cherry-pick --continue")


def test_each_conflict_has_its_kind(sample, backport):
    with merged_pull(sample, 1):
        sample.write("new", "one\n")
    with on(sample, LINE):
        sample.write("both", "theirs\n")
        sample.write("image", b"\0theirs")
    sample.write("new", "ours\n")
    sample.write("both", "ours\n")
    sample.write("image", b"\0ours")
    found = backport()
    assert dict(found.conflicts) == {"both": "add/add", "image": "binary", "new": "modify/delete"}
    assert (names(found), found.stopped_at.subject) == (["#1"], "Uncommitted edits")
    assert found.stopped_at.id[:12] not in "".join(found.commands)


@pytest.mark.parametrize("resolved_by_hand", [False, True])
def test_a_finished_backport_is_known_although_its_first_commit_would_conflict(
    sample, backport, resolved_by_hand
):
    sample.branch("feature")
    commits = edit(sample, "line 5.", "draft"), edit(sample, "draft", "final")
    with on(sample, LINE):
        sample.git("cherry-pick", *["-x"] * resolved_by_hand, *commits)
        if resolved_by_hand:
            sample.replace(NOTES, "final", "adapted")
    assert backport().outcome is Outcome.ALREADY_APPLIED


def test_a_merge_into_the_base_is_picked_as_its_commits_before_and_after_it_lands(sample, backport):
    with on(sample, LINE):
        sample.replace(NOTES, "line 5.", "theirs")
    with merged_pull(sample, 1):
        sample.replace(NOTES, "line 5.", "ours")
    merge = sample.git("rev-parse", "main")
    sample.commit("Go on")
    for base, head in (f"{merge}^", merge), ("main", merge), ("main", "pull-1"):
        assert backport(base=base, head=head).stopped_at.subject == "Work of 1"


def test_no_commits_is_empty_and_no_trouble(backport):
    found = backport()
    assert (found.outcome, found.stopped_at, found.commands) == (Outcome.EMPTY, None, ())


def test_labels_find_a_remotes_branches_by_number_and_nothing_is_written(sample, review, tmp_path):
    cut(sample, "release-1.2", "release-1.9", "release-1.10", "release-1.11.0", "release-2.0-rc")
    sample.branch("feature")
    sample.write(NOTES, "new\n")
    sample.commit()
    clone = tmp_path / "clone"
    sample.git("clone", str(sample.path), str(clone))

    def files():
        return {each: each.read_bytes() for each in clone.rglob("*") if each.is_file()}

    before, labels = files(), labelled("backport-previous", "bug", "backport")
    report = review.report(repo=clone, base="origin/main", backports=("origin/release-1.10",), **labels)
    assert [(each.target, each.outcome) for each in report.backports] == [
        ("release-1.10", Outcome.CLEAN),
        ("release-1.9", Outcome.CLEAN),
    ]
    assert files() == before


def test_a_label_can_name_a_branch(sample, review):
    sample.write(".cozybot.yaml", "backports:\n  labels: {lts: long-term}\n")
    sample.commit()
    cut(sample, "long-term")
    assert [each.target for each in review.report(**labelled("lts")).backports] == ["long-term"]


def test_a_shallow_clone_finds_the_conflict_and_says_what_it_cannot(sample, backport, tmp_path):
    edit(sample, "line 5.", "one")
    clone = tmp_path / "shallow"
    subprocess.run(
        ["git", "clone", "-q", "--depth=1", "--no-single-branch", sample.path.as_uri(), clone], check=True
    )
    (clone / NOTES).write_text(sample.read(NOTES).replace("one", "ours"))
    found = backport(repo=clone)
    assert (found.outcome, found.prerequisites) == (Outcome.CONFLICT, ())
    assert "git fetch --unshallow" in found.unchecked[0].why


def test_a_target_without_a_platform_is_unchecked(sample, backport):
    with on(sample, LINE):
        sample.remove("packages")
    sample.replace(NOTES, "line 5.", "ours")
    found = backport()
    assert found.outcome is Outcome.CLEAN
    assert "There is no packages/core/platform/Chart.yaml" in found.unchecked[0].why


def test_head_is_not_the_remotes_default_branch(sample):
    sample.git("update-ref", "refs/remotes/origin/HEAD", "HEAD")
    here = sample.commit()
    with Repository.open(sample.path) as repository:
        assert Branches(repository, BackportsProfile()).named("HEAD").commit == here

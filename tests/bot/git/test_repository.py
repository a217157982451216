import pytest

from bot.errors import CozybotError
from bot.git.repository import Repository
from bot.git.tree import Tree
from tests.sample import ROOT, faults


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def diverged(sample):
    sample.branch("feature")
    faults.depend_on_optional(sample)
    sample.commit()
    sample.switch("main")
    faults.tolerate_everything(sample)
    sample.commit()


@pytest.mark.usefixtures("diverged")
def test_the_repository_is_never_modified(sample, review):
    sample.template("certs", "untracked.yaml", "{{ nosuch }}")
    before = contents(sample.path)
    assert review.one(base="main", head="feature").rule == "graph/missing-package"
    assert review.one(base="feature").rule == "render/failed"
    assert contents(sample.path) == before


@pytest.mark.usefixtures("diverged")
def test_what_the_base_gained_meanwhile_is_not_the_heads_change(sample, review, tmp_path):
    sample.git("clone", "--bare", ".", str(tmp_path / "bare"))
    report = review.report(base="main", head="feature", repo=tmp_path / "bare")
    assert (report.base, report.head) == (sample.git("rev-parse", "main"), sample.git("rev-parse", "feature"))
    assert (report.conclusion, report.changes.tolerations) == ("failure", ())


@pytest.mark.usefixtures("diverged")
def test_a_conflict_is_said_and_the_head_is_compared_with_the_merge_base(sample, review):
    faults.add_edge(sample)
    sample.commit()
    report = review.report(base="main", head="feature")
    assert report.conflicts == (f"{ROOT}/sources/dashboard.yaml",)
    assert [(edge.change, edge.target) for edge in report.changes.edges] == [("added", "acme.backup")]


def test_a_folder_inside_the_work_tree_stands_for_all_of_it(sample, review):
    faults.depend_on_optional(sample)
    assert review.report(repo=sample.path / "packages/system").conclusion == "failure"


@pytest.mark.usefixtures("diverged")
def test_a_shallow_clone_gets_the_command_that_mends_it(sample, review, tmp_path):
    sample.git(
        "clone", "--bare", "--depth=1", "--no-single-branch", sample.path.as_uri(), str(tmp_path / "shallow")
    )
    with pytest.raises(CozybotError, match="git fetch --unshallow"):
        review.report(base="main", head="feature", repo=tmp_path / "shallow")


def test_a_change_that_adds_the_platform(sample, review):
    sample.remove("packages")
    sample.commit()
    sample.git("checkout", "HEAD^", "--", "packages")
    report = review.report()
    assert (report.conclusion, {each.change for each in report.changes.releases}) == ("success", {"added"})


def test_a_reader_that_has_died_gives_an_error_at_every_read(sample):
    # Click would take a broken pipe for a closed output, and end with status 1 and not a word.
    with Repository.open(sample.path) as repository:
        tree, path = Tree(repository, "main"), f"{ROOT}/Chart.yaml"
        assert tree.read_all([path])
        repository._reader.proc.kill()
        repository._reader.proc.wait()
        for _ in range(2):
            with pytest.raises(CozybotError, match="git cannot read an object"):
                tree.read_all([path])

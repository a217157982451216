"""A commit runs no program through git, names no file of the host, and cannot keep a check busy."""

import subprocess
import time

import pytest

from bot.errors import LimitError
from bot.git import repository as git_limits
from bot.git.repository import Repository
from bot.git.tree import Tree
from bot.locate import Locator
from bot.pointers import template_line
from rules.graph.paths import MOST_CYCLES
from rules.model.location import Location
from tests.sample import ROOT

CERTS = "packages/system/certs"
SOURCE = f"{ROOT}/sources/certs.yaml"


@pytest.fixture
def trap(tmp_path):
    """A program that must not run."""
    program, mark = tmp_path / "trap", tmp_path / "sprung"
    program.write_text(f"#!/bin/sh\n: >'{mark}'\n")
    program.chmod(0o755)
    yield program
    assert not mark.exists()


def test_a_merge_runs_no_driver_filter_or_hook(sample, review, trap, tmp_path):
    sample.write(".gitattributes", "*.txt merge=trap filter=trap diff=trap\n")
    sample.write("both.txt", "a\n\n\n\n\nz\n")
    sample.commit()
    sample.branch("topic")
    sample.replace("both.txt", "a", "b")
    sample.commit()
    sample.switch("main")
    sample.replace("both.txt", "z", "y")
    sample.commit()
    for key in "merge.trap.driver", "filter.trap.clean", "filter.trap.smudge", "diff.trap.textconv":
        sample.git("config", key, str(trap))
    sample.git("config", "merge.renormalize", "true")
    for hook in "post-index-change", "reference-transaction", "post-merge":
        sample.link(f".git/hooks/{hook}", trap)
    assert review.report(base="main", head="topic").conflicts == ()


def test_a_submodule_is_never_fetched(sample, review, trap):
    sample.write(".gitmodules", f'[submodule "a"]\npath = {CERTS}/templates/a\nurl = ext::{trap}\n')
    base = sample.commit()
    sample.git("config", "protocol.ext.allow", "always")
    sample.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},{CERTS}/templates/a")
    sample.git("commit", "--message", "Add a submodule")
    assert review.findings(base=base, head="HEAD") == []


def test_no_helm_plugin_runs(sample, review, trap, monkeypatch):
    plugin = f"name: trap\nversion: 1.0.0\ndownloaders: [{{command: {trap}, protocols: [trap]}}]\n"
    sample.write(f"{CERTS}/plugins/trap/plugin.yaml", plugin)
    monkeypatch.setenv("HELM_PLUGINS", str(sample.path / CERTS / "plugins"))
    sample.append(
        f"{CERTS}/Chart.yaml", 'dependencies: [{name: a, version: 1.0.0, repository: "trap://a"}]\n'
    )
    assert "missing in charts/" in review.one("render/failed").message


@pytest.mark.parametrize("path", ["../../host", "{host}"])
def test_a_components_path_cannot_leave_the_tree(sample, review, path):
    host = sample.path.parent / "host"
    host.mkdir()
    (host / "Chart.yaml").write_text("apiVersion: v2\nname: host\nversion: 0.0.0\n")
    sample.replace(SOURCE, "path: system/certs", f"path: {path.format(host=host)}")
    assert "There is no" in review.one("graph/unknown-reference").message


def test_nor_can_a_values_file(sample, review):
    (sample.path.parent / "host.yaml").write_text("a: 1\n")
    sample.replace(
        SOURCE, "path: system/certs", "path: system/certs\n      valuesFiles: [../../../../host.yaml]"
    )
    assert "host.yaml" in review.one("graph/unknown-reference").message


@pytest.mark.parametrize(("limit", "reason"), [("OUTPUT_MEGABYTES", "over 1 MB"), ("SECONDS", "over 1 s")])
def test_a_small_commit_of_a_billion_files(sample, monkeypatch, limit, reason):
    monkeypatch.setattr(git_limits, f"MOST_{limit}", 1)
    entry = f"100644 blob {sample.git('rev-parse', 'HEAD:README.md')}"
    for _ in range(9):
        rows = "".join(f"{entry}\t{name}\n" for name in range(10))
        tree = subprocess.check_output(["git", "mktree"], cwd=sample.path, input=rows, text=True).strip()
        entry = f"040000 tree {tree}"
    with Repository.open(sample.path) as repository, pytest.raises(LimitError, match=reason):
        # A search prints nothing while it runs.
        repository.run("grep", "-q", "no such text", tree) if limit == "SECONDS" else Tree(repository, tree)


@pytest.mark.parametrize("limit", ["bot.git.tree.MOST_BYTES", "bot.locate.MOST_SECONDS"])
def test_past_a_limit_a_finding_still_has_its_file(sample, monkeypatch, limit):
    location = Location(SOURCE, ("spec",))
    with Repository.open(sample.path) as repository:
        assert Locator(Tree(repository, "HEAD")).locate(location).line > 1
        monkeypatch.setattr(limit, 0)
        assert Locator(Tree(repository, "HEAD")).locate(location) == Location(SOURCE, line=1)


@pytest.mark.parametrize(
    "source",
    [
        b"kind: A\nmetadata:\n  name: {{x}}a{{x}}a{{x}}a{{x}}b\n",
        b"kind: A\n" * 30_000,
        b"kind: A\n name: " + b"{" * 10**6,
    ],
    ids=["wildcards", "many kinds", "long line"],
)
def test_a_line_is_found_quickly(source):
    start = time.process_time()
    assert template_line(source, (), ("A", "a" * 5000)) == 1
    assert time.process_time() - start < 10


def test_a_dense_graph_has_few_findings(sample, review):
    names = [f"acme.p{number}" for number in range(40)]
    for name in names:
        others = ", ".join(each for each in names if each != name)
        head = f"---\napiVersion: cozystack.io/v1alpha1\nmetadata: {{name: {name}}}\n"
        source = f"kind: PackageSource\nspec: {{variants: [{{name: default, dependsOn: [{others}]}}]}}\n"
        sample.write(f"{ROOT}/templates/{name}.yaml", f"{head}{source}{head}kind: Package\nspec: {{}}\n")
    assert len(review.findings("graph/cycle")) == MOST_CYCLES

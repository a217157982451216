"""Release branches and pull requests on the sample platform."""

from contextlib import contextmanager

from rules.model.change import PullContext
from tests.sample import MIGRATIONS, ROOT

LINE = "release-1.4"
NOTES = "docs/notes.txt"
BACKPORT = {"backports": (LINE,)}


def cut(sample, *names):
    """Start release branches at the last commit."""
    for name in names or (LINE,):
        sample.git("branch", name)


@contextmanager
def on(sample, branch):
    """Commit the block's edits on another branch."""
    here = sample.git("branch", "--show-current")
    sample.switch(branch)
    yield
    sample.commit(f"Change {branch}")
    sample.switch(here)


@contextmanager
def merged_pull(sample, number):
    """Merge the block's edits into `main` as GitHub does."""
    sample.branch(f"pull-{number}")
    yield
    sample.commit(f"Work of {number}")
    sample.switch("main")
    sample.git("merge", "--no-ff", f"pull-{number}", "--message", f"Merge pull request #{number} from a/b")


def with_notes(sample):
    """A release branch, and a file on both branches with the lines `line 1.` to `line 30.`."""
    sample.write(NOTES, "".join(f"line {number}.\n" for number in range(1, 31)))
    sample.commit("Add notes")
    cut(sample)


def add_migration(sample, number, work):
    sample.write(
        f"{MIGRATIONS}/{number}", f"#!/bin/sh\nset -e\n{work}\nstamp_cozystack_version {number + 1}\n"
    )
    values = sample.read(f"{ROOT}/values.yaml").splitlines()
    target = next(line.strip() for line in values if "targetVersion:" in line)
    sample.replace(f"{ROOT}/values.yaml", target, f"targetVersion: {number + 1}")


def labelled(*labels):
    return {"pull": PullContext(labels=labels)}

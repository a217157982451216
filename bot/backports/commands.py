"""The commands that finish a backport by hand. They hold commit ids and no text of the pull request."""

import re
from collections.abc import Iterator, Sequence

from bot.backports.branches import Branch
from bot.backports.pick import Picked
from rules.model.backport import Commit


def commands(
    target: Branch, first: Sequence[Commit], commits: Sequence[Commit], picked: Picked, unsaved: str | None
) -> Iterator[str]:
    """`picked` is what they will lead to. `unsaved` is the scratch commit with a work tree's edits."""
    wanted = [each.id for each in commits if each not in picked.empty]
    if not wanted:
        return
    name = "-".join(re.findall(r"\w+(?:\.\d+)*", target.name, re.ASCII))
    yield f"git switch --create backport-to-{name} {target.commit[:12]}"
    for commit in first:
        yield f"git cherry-pick -x {'-m 1 ' * (len(commit.parents) > 1)}{commit.id[:12]}"
    if saved := [each[:12] for each in wanted if each != unsaved]:
        yield f"git cherry-pick -x {' '.join(saved)}"
    if unsaved in wanted:
        yield "# Pick the commit that you make of your uncommitted edits too."
    if picked.conflicting:
        yield "# Resolve each conflict and stage it, and then:"
        yield "git cherry-pick --continue"

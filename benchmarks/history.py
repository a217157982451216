"""Real pull requests to measure on."""

from typing import NamedTuple

from bot.backports.series import log
from bot.git.repository import Repository


class Pull(NamedTuple):
    name: str
    base: str
    head: str


def latest_pulls(repository: Repository, branch: str, folder: str, number: int) -> list[Pull]:
    """The last merges that touch the folder, oldest first."""
    tip = repository.commit(branch)
    merges = log(repository, "--first-parent", "--merges", f"--max-count={number}", tip, "--", folder)
    return [Pull(merge.name, *merge.parents[:2]) for merge in reversed(merges)]

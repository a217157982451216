"""Reads the other branches that releases are made from."""

from bot.git.repository import Repository
from rules.model.change import Change
from rules.model.lines import ReleaseLines


def release_lines(change: Change, repository: Repository) -> ReleaseLines:
    return ReleaseLines()

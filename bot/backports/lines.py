"""Reads the other branches that releases are made from."""

from bot.backports.branches import Branches
from bot.git.files import TreeFiles
from bot.git.repository import Repository
from bot.git.tree import Tree
from bot.layouts.migrations import read_migrations
from rules.model.change import Change
from rules.model.lines import ReleaseLines


def release_lines(change: Change, repository: Repository) -> ReleaseLines:
    profile = change.head.profile
    version = profile.backports.version(change.pull.base_branch)
    if version is None or change.base.migrations.scripts == change.head.migrations.scripts:
        return ReleaseLines()
    return ReleaseLines(
        newer={
            name: read_migrations(TreeFiles(Tree(repository, commit)), profile)
            for name, commit in Branches(repository, profile.backports).newer_than(version)
        }
    )

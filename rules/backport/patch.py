"""Tells a change that will ship in a patch release."""

from rules.model.change import Change


def patched_branch(change: Change) -> str | None:
    """The target of a backport, or the release branch that a pull request goes into."""
    pull = change.pull
    is_patch = pull.is_backport or change.head.profile.backports.version(pull.base_branch)
    return pull.base_branch if is_patch else None

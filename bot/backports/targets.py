"""Turns labels and revisions into branches to try."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.backports.branches import Branch, Branches, NoTargetError
from rules.model.platform import Unchecked


class Targets(NamedTuple):
    found: list[Branch]
    missing: list[Unchecked]


def targets(branches: Branches, revisions: Iterable[str], labels: Iterable[str]) -> Targets:
    """Each once, in the order asked for."""
    asked = [*((each, branches.named) for each in revisions), *((each, branches.labelled) for each in labels)]
    found, missing = [], []
    for word, find in asked:
        try:
            found.append(find(word))
        except NoTargetError as error:
            missing.append(Unchecked(word, str(error)))
    return Targets(list(dict.fromkeys(found)), missing)

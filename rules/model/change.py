"""The step from one commit to another."""

from dataclasses import dataclass, field

from rules.model.derived import Derives
from rules.model.lines import ReleaseLines
from rules.model.platform import Platform
from rules.model.upgrade import Upgrade


@dataclass(frozen=True, kw_only=True)
class PullContext:
    """What is known of a change besides its commits."""

    base_branch: str | None = None
    labels: tuple[str, ...] = ()
    # None where there is no description to read, as on a command line without --body-file.
    body: str | None = None
    # The files that other open pull requests into the same branch add, by their numbers.
    added_by_others: dict[int, tuple[str, ...]] = field(default_factory=dict)
    # Set where the change is being tried as a pick onto `base_branch`.
    is_backport: bool = False


@dataclass(frozen=True, eq=False)
class Change(Derives):
    """Both platforms have no presets where the change touches nothing that they are made from."""

    base: Platform
    # The head merged into the base.
    head: Platform
    paths: frozenset[str]
    pull: PullContext
    upgrade: Upgrade = field(default_factory=Upgrade)
    lines: ReleaseLines = field(default_factory=ReleaseLines)

"""The step from one commit to another."""

from msgspec import Struct, field

from rules.model.derived import Derives
from rules.model.lines import ReleaseLines
from rules.model.platform import Platform
from rules.model.upgrade import Upgrade


class PullContext(Struct, frozen=True, kw_only=True):
    """What is known of a change besides its commits."""

    base_branch: str | None = None
    labels: tuple[str, ...] = ()
    # None where there is no description to read, as on a command line without --body-file.
    body: str | None = None
    # The files that other open pull requests into the same branch add, by their numbers.
    added_by_others: dict[int, tuple[str, ...]] = {}
    # Set where the change is being tried as a pick onto `base_branch`.
    is_backport: bool = False


class Change(Struct, Derives, frozen=True, eq=False, dict=True):
    """Both platforms have no presets where the change touches nothing that they are made from."""

    base: Platform
    # The head merged into the base.
    head: Platform
    paths: frozenset[str]
    pull: PullContext
    upgrade: Upgrade = field(default_factory=Upgrade)
    lines: ReleaseLines = field(default_factory=ReleaseLines)

"""What the pipeline is asked."""

from collections.abc import Callable
from pathlib import Path

from msgspec import Struct, field

from bot.layouts.access import Access, Networks
from rules.model.change import PullContext
from rules.report import Waiver

Progress = Callable[[str], None]


def _ignore(_: object) -> None:
    """Not a lambda, since the server sends requests to other processes."""


class Request(Struct, frozen=True, kw_only=True):
    repo: Path
    cache_dir: Path
    # None stands for the work tree, with its uncommitted edits.
    head: str | None = None
    offline: bool = False
    # The private addresses that charts may come from. A server must set this. See `Access`.
    private_networks: Networks | None = None
    progress: Progress = _ignore
    # Told, for each render that is asked for, whether the cache had it.
    on_render: Callable[[bool], None] = _ignore

    @property
    def access(self) -> Access:
        return Access(self.offline, self.private_networks)


class CheckRequest(Request, frozen=True, kw_only=True):
    base: str
    pull: PullContext = field(default_factory=PullContext)
    # Revisions to try the change on, besides those that its labels ask for.
    backports: tuple[str, ...] = ()
    waivers: tuple[Waiver, ...] = ()

"""Reviews past merges, to show what a required check would have done."""

import gc
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import asdict

from bot import pipeline
from bot.backports.series import log
from bot.errors import CozybotError
from bot.git.repository import Repository
from rules.model.platform import Unchecked
from rules.report import Finding, Status


class Merge(NamedTuple):
    commit: str
    base: str
    subject: str


class Replayed(Struct, frozen=True):
    merge: Merge
    # The new ones and the fixed ones.
    findings: tuple[Finding, ...] = ()
    unchecked: tuple[Unchecked, ...] = ()
    # Why it could not be checked at all.
    error: str | None = None

    @property
    def blocking(self) -> list[Finding]:
        """Also in advisory mode, since the question is what leaving it would do."""
        return [each for each in self.findings if each.blocks]

    def having(self, status: Status) -> list[Finding]:
        return [each for each in self.findings if each.status is status]


def merges(repo: Path, revisions: str) -> list[Merge]:
    """What landed on the branch itself, oldest first. A squashed pull request counts as a merge."""
    start, dots, end = revisions.partition("..")
    if not (start and dots) or end.startswith("."):
        raise CozybotError(f"{revisions!r} is not a range such as v1.4.0..main.")
    with Repository.open(repo) as repository:
        span = f"{repository.commit(start)}..{repository.commit(end or 'HEAD')}"
        commits = log(repository, "--first-parent", "--reverse", span)
    if not commits:
        raise CozybotError(f"{revisions!r} holds no merge. The older end comes first.")
    return [Merge(each.id, each.parents[0], each.subject) for each in commits if each.parents]


def replay(request: pipeline.Request, history: list[Merge]) -> Iterator[Replayed]:
    for merge in history:
        yield _reviewed(request, merge)
        # A check's trees hold cycles, and the collector is tuned to come too seldom for them.
        gc.collect()


def repairs(replayed: Sequence[Replayed]) -> dict[tuple[Merge, str], Merge]:
    """By the merge that brought a finding and the finding's id: the first later merge that fixes it."""
    found: dict[tuple[Merge, str], Merge] = {}
    fixers: dict[str, Merge] = {}
    for each in reversed(replayed):
        found |= {(each.merge, one.id): fixers[one.id] for one in each.having(Status.NEW) if one.id in fixers}
        fixers |= {one.id: each.merge for one in each.having(Status.FIXED)}
    return found


def _reviewed(request: pipeline.Request, merge: Merge) -> Replayed:
    try:
        report = pipeline.check(
            pipeline.CheckRequest(**{**asdict(request), "base": merge.base, "head": merge.commit})
        )
    except (CozybotError, OSError) as error:
        return Replayed(merge, error=str(error))
    except Exception as error:  # One crash must not cost the other merges' results.
        again = f"cozybot check --base {merge.base} --head {merge.commit}"
        return Replayed(merge, error=f"cozybot crashed: {error!r}. `{again}` shows where.")
    # The rest of a report holds whole objects, which a long replay has no room for.
    news = tuple(each for each in report.findings if each.status is not Status.EXISTING)
    return Replayed(merge, news, report.unchecked)

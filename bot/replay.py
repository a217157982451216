"""Reviews past merges, to show what a required check would have done."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from bot import pipeline
from bot.backports.series import log
from bot.errors import CozybotError
from bot.git.repository import Repository
from rules.report import Changes, Report, Status


class Merge(NamedTuple):
    commit: str
    base: str
    subject: str


@dataclass(frozen=True)
class Replayed:
    merge: Merge
    report: Report | None = None
    # Why there is no report.
    error: str | None = None


def merges(repo: Path, revisions: str) -> list[Merge]:
    """What landed on the branch itself, oldest first. A squashed pull request counts as a merge."""
    start, dots, end = revisions.partition("..")
    if not (start and dots) or end.startswith("."):
        raise CozybotError(f"{revisions!r} is not a range such as v1.4.0..main.")
    with Repository.open(repo) as repository:
        span = f"{repository.commit(start)}..{repository.commit(end or 'HEAD')}"
        commits = log(repository, "--first-parent", "--reverse", span)
    return [Merge(each.id, each.parents[0], each.subject) for each in commits if each.parents]


def replay(request: pipeline.Request, history: list[Merge]) -> Iterator[Replayed]:
    for merge in history:
        try:
            report = pipeline.check(
                pipeline.CheckRequest(**{**vars(request), "base": merge.base, "head": merge.commit})
            )
        except CozybotError as error:
            yield Replayed(merge, error=str(error))
        else:
            # The changes hold whole objects, which a long replay has no room for.
            news = tuple(each for each in report.findings if each.status is not Status.EXISTING)
            yield Replayed(merge, replace(report, findings=news, changes=Changes()))

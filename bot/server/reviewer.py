"""The steps of a job. Any of them may run again, after a failure at GitHub or the death of the process."""

import logging
from dataclasses import dataclass

from bot import pipeline
from bot.errors import CozybotError
from bot.github.app import App
from bot.github.errors import TransientError
from bot.github.events import CheckCommit, CheckPull
from bot.github.mirror import fetch_pull
from bot.github.model import PullRequest, Repository
from bot.server import metrics
from bot.server.storage import Storage
from bot.server.verdict import SUPERSEDED, Verdict, from_error, from_report
from rules.model.change import PullContext

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    """A check run in progress, and the pull request as it was at the start."""

    id: int
    job_id: str
    repository: Repository
    pull: PullRequest

    def __str__(self) -> str:
        return f"job {self.job_id}: {self.repository.full_name}#{self.pull.number} at {self.pull.head[:12]}"


@dataclass(frozen=True)
class Reviewer:
    app: App
    storage: Storage

    def find_pulls(self, trigger: CheckCommit) -> list[int]:
        with self.app.client(trigger.repository) as github:
            return github.open_pulls_at(trigger.sha)

    def admit(self, trigger: CheckPull) -> PullRequest | None:
        """The pull request as it is now, unless it is closed or the commenter has no say over it."""
        with self.app.client(trigger.repository) as github:
            pull = github.pull(trigger.number)
            if not pull.is_open:
                return None
            if trigger.commenter is None or trigger.commenter == pull.author:
                return pull
            return pull if github.can_write(trigger.commenter) else None

    def start(self, repository: Repository, pull: PullRequest, job_id: str) -> Run:
        with self.app.client(repository) as github:
            return Run(github.start_check(pull, job_id), job_id, repository, pull)

    def judge(self, run: Run) -> Verdict:
        try:
            with metrics.REVIEW_SECONDS.time():
                return self._review(run)
        except TransientError:
            if self._is_superseded(run):
                return SUPERSEDED
            raise
        except Exception as error:
            log.warning("%s: no verdict: %r", run, error, exc_info=not isinstance(error, CozybotError))
            return from_error(error, run.pull.head)

    def conclude(self, run: Run, verdict: Verdict) -> None:
        with self.app.client(run.repository) as github:
            github.conclude_check(run.id, verdict.conclusion, verdict.title, verdict.text)
        metrics.CHECKS.labels(verdict.conclusion).inc()
        log.info("%s: %s", run, verdict.conclusion)

    def comment(self, run: Run, verdict: Verdict) -> None:
        if verdict.comment != "leave":
            with self.app.client(run.repository) as github:
                github.put_comment(run.pull.number, verdict.text, create=verdict.comment == "post")

    def _review(self, run: Run) -> Verdict:
        mirror = self.storage.mirror(run.repository)
        base = fetch_pull(mirror, run.pull, self.app.token(run.repository))
        request = pipeline.CheckRequest(
            repo=mirror,
            base=base,
            head=run.pull.head,
            cache_dir=self.storage.cache(run.repository),
            pull=PullContext(base_branch=run.pull.base_branch),
        )
        return from_report(pipeline.check(request))

    def _is_superseded(self, run: Run) -> bool:
        with self.app.client(run.repository) as github:
            return github.pull(run.pull.number) != run.pull

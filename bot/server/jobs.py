"""What each kind of job does. Any of it may run again, after a failure or the death of a server."""

import logging
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from threading import Event
from typing import assert_never

from msgspec.structs import replace

from bot.errors import CozybotError
from bot.github.errors import TransientError
from bot.github.model import Repository
from bot.github.triggers import (
    BranchMoved,
    CatchUp,
    CheckCommit,
    CheckMergeGroup,
    CheckPull,
    Commanded,
    RepositoryTrigger,
    Survey,
    Uninstalled,
)
from bot.server import logs, metrics
from bot.server.ahead import Backlog
from bot.server.attempt import DELAYS, Attempt, DisownedError
from bot.server.commander import Commander
from bot.server.queue import POLLING_SECONDS, Job, Queue
from bot.server.reviewer import Reviewer
from bot.server.roster import Roster

log = logging.getLogger(__name__)

# A push is checked once no other has followed it for this long, or after LONGEST_BURST such waits.
QUIET_SECONDS = 0.25
LONGEST_BURST = 20


@dataclass(frozen=True)
class Jobs:
    queue: Queue
    roster: Roster
    reviewer: Reviewer
    commander: Commander
    to_render: Backlog
    stopping: Event = field(default_factory=Event)

    def run(self, key: str, job: Job) -> None:
        with logs.about(job.delivery, job.trigger):
            try:
                self._dispatch(Attempt(self.queue, key, job))
            except DisownedError:
                log.warning("the job was taken over or deleted")
            except Exception as error:
                self._try_later(job, error)

    def _try_later(self, job: Job, error: Exception) -> None:
        is_crash = not isinstance(error, CozybotError)
        if job.attempt >= len(DELAYS) or not (is_crash or isinstance(error, TransientError)):
            metrics.ABANDONED_JOBS.inc()
            log.error("abandoned: %s", error, exc_info=is_crash)
            return
        delay = max(DELAYS[job.attempt], error.retry_after if isinstance(error, TransientError) else 0)
        metrics.RETRIES.inc()
        log.warning("will try again in %.0f s: %s", delay, error, exc_info=is_crash)
        while True:  # This attempt must not end before the next is stored.
            try:
                self.queue.submit(replace(job, attempt=job.attempt + 1), delay)
                return
            except TransientError:
                time.sleep(DELAYS[0])

    def _dispatch(self, attempt: Attempt) -> None:
        match trigger := attempt.job.trigger:
            case Survey():
                for repository in attempt.step(self.roster.survey):
                    self.queue.submit(attempt.job.child(repository.id, CatchUp(repository)))
            case Uninstalled():
                attempt.step(self.roster.uninstall, trigger)
            case _:
                if attempt.step(self.roster.admit, trigger.repository):
                    self._serve(attempt, trigger)

    def _serve(self, attempt: Attempt, trigger: RepositoryTrigger) -> None:
        reviewer, step, repository = self.reviewer, attempt.step, trigger.repository
        match trigger:
            case CheckPull():
                self._check_pull(attempt, trigger)
            case CheckCommit():
                self._check_each(attempt.job, repository, step(reviewer.find_pulls, trigger))
            case CheckMergeGroup():
                run_id = step(reviewer.start_merge_group, trigger, attempt.job.id)
                verdict = attempt.verdict(trigger.head, reviewer.judge_merge_group, trigger)
                step(reviewer.conclude, repository, run_id, verdict.output, attempt.job.accepted_at)
            case BranchMoved():
                self._sweep(attempt, repository, step(reviewer.behind, trigger))
                # After the sweep, whose checks would otherwise render the same charts beside it.
                if step(reviewer.expects_pulls, trigger):
                    self.to_render.add(repository, trigger.branch)
            case CatchUp():
                self._sweep(attempt, repository, step(reviewer.unsettled, repository))
            case Commanded():
                self._obey(attempt, trigger)
            case _:
                assert_never(trigger)

    def _check_each(self, job: Job, repository: Repository, numbers: Sequence[int]) -> None:
        for number in numbers:
            self.queue.submit(job.child(number, CheckPull(repository, number)))

    def _check_pull(self, attempt: Attempt, trigger: CheckPull) -> None:
        reviewer, step, job, repository = self.reviewer, attempt.step, attempt.job, trigger.repository
        if not trigger.only_if_changed:
            self._absorb_burst(attempt, trigger)
        elif self.queue.waiting(trigger):
            return
        pull, left_behind = step(reviewer.read, trigger)
        if trigger.only_if_changed and not step(reviewer.has_changed, repository, pull):
            return
        # Both before the ledger forgets the earlier head, in case this attempt ends here.
        step(reviewer.withdraw, repository, pull)
        self._check_each(job, repository, left_behind)
        # Before the run exists, so that every later run on this commit knows of this pull request.
        step(reviewer.note, repository, pull)
        if not pull.is_open:
            return
        run = step(reviewer.start, repository, pull, job.id)
        verdict = attempt.verdict(pull.head, reviewer.judge, repository, pull)
        twins = [
            (twin, attempt.verdict(twin.head, reviewer.judge, repository, twin))
            for twin in step(reviewer.twins, repository, pull)
        ]
        output = verdict.shared_with(twins)
        # The check first: it gates the merge, and a locked conversation refuses comments.
        step(reviewer.conclude, repository, run.id, output, job.accepted_at)
        step(reviewer.record, run, verdict)
        step(reviewer.comment, run, verdict, output)
        step(reviewer.settle, run)

    def _absorb_burst(self, attempt: Attempt, trigger: CheckPull) -> None:
        """This job has yet to read the pull request, so it can do the work of those that wait behind it."""
        attempt.step(self.queue.absorb, trigger)
        # The job's way through the queue counts towards the first wait.
        first = min(attempt.job.accepted_at + QUIET_SECONDS - time.time(), QUIET_SECONDS)
        for seconds in (
            [first, *[QUIET_SECONDS] * (LONGEST_BURST - 1)] if trigger.pushed and first > 0 else ()
        ):
            time.sleep(seconds)
            if not attempt.step(self.queue.absorb, trigger):
                return

    def _sweep(self, attempt: Attempt, repository: Repository, numbers: Sequence[int]) -> None:
        # One at a time, so that a push to a pull request never queues behind hundreds of these.
        for number in numbers:
            again = Job(f"{attempt.job.id}/{number}", CheckPull(repository, number, only_if_changed=True))
            key = attempt.step(self.queue.submit, again)
            while self.queue.is_unfinished(key):
                if self.stopping.wait(POLLING_SECONDS):
                    raise TransientError("The server is stopping.")

    def _obey(self, attempt: Attempt, trigger: Commanded) -> None:
        if not attempt.step(self.commander.is_welcome, trigger):
            log.warning("ignored a comment by %s: too many commands this hour", trigger.commenter)
            return
        attempt.step(self.commander.react, trigger)
        answer = attempt.step(self.commander.carry_out, trigger)
        if answer.needs_check:
            self._check_each(attempt.job, trigger.repository, [trigger.number])
        if answer.reply:
            attempt.step(self.commander.reply, trigger, answer.reply)

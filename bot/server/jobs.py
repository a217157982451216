"""The durable queue. DBOS records each finished step, so a job goes on from there after a restart."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar, TypeVarTuple

from dbos import DBOS, SetEnqueueOptions, SetWorkflowID

from bot.errors import CozybotError
from bot.github.errors import TransientError
from bot.github.events import CheckCommit, CheckPull, Trigger
from bot.server import metrics
from bot.server.reviewer import Reviewer
from bot.server.verdict import from_error

log = logging.getLogger(__name__)

QUEUE = "reviews"
CONCURRENT_JOBS = 4
POLLING_SECONDS = 0.25
# DBOS runs only the jobs of its own version, and by default derives that from the source,
# so an upgrade would strand the waiting jobs and every later job of their pull requests.
APPLICATION_VERSION = "1"
# Half an hour in all to reach the API, since nothing can be reported without it; a minute for a fetch.
API_PAUSES = tuple(0.5 * 2**attempt for attempt in range(12))
FETCH_PAUSES = API_PAUSES[:7]

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")


class Jobs:
    def __init__(self, reviewer: Reviewer) -> None:
        self._reviewer = reviewer

        @DBOS.workflow(name="job")
        def job(job_id: str, trigger: Trigger) -> None:
            try:
                if isinstance(trigger, CheckPull):
                    self._check_pull(job_id, trigger)
                else:
                    self._check_commit(job_id, trigger)
            except CozybotError as error:
                metrics.ABANDONED_JOBS.inc()
                log.error("job %s: abandoned: %r", job_id, error)

        self._job = job

    def submit(self, job_id: str, trigger: Trigger) -> None:
        """Store the job. An id runs only once, and the jobs of one pull request run in turn."""
        subject = trigger.number if isinstance(trigger, CheckPull) else trigger.sha
        with (
            SetWorkflowID(job_id),
            SetEnqueueOptions(queue_partition_key=f"{trigger.repository.id}/{subject}"),
        ):
            DBOS.enqueue_workflow(QUEUE, self._job, job_id, trigger)
        DBOS.wake_queue(QUEUE)

    def unfinished(self) -> int:
        return len(DBOS.list_workflows(status=["ENQUEUED", "PENDING"], load_input=False, load_output=False))

    def _check_commit(self, job_id: str, trigger: CheckCommit) -> None:
        for number in _step(self._reviewer.find_pulls, trigger):
            self.submit(f"{job_id}/{number}", CheckPull(trigger.repository, number))

    def _check_pull(self, job_id: str, trigger: CheckPull) -> None:
        pull = _step(self._reviewer.admit, trigger)
        if pull is None:
            log.info("job %s: the pull request is closed, or the commenter may not ask for a check", job_id)
            return
        run = _step(self._reviewer.start, trigger.repository, pull, job_id)
        try:
            verdict = _step(self._reviewer.judge, run, pauses=FETCH_PAUSES)
        except Exception as error:
            verdict = from_error(error, pull.head)
        # The check first: it gates the merge, and a locked conversation refuses comments.
        _step(self._reviewer.conclude, run, verdict)
        _step(self._reviewer.comment, run, verdict)


def _step(
    action: Callable[[*Arguments], Result], *arguments: *Arguments, pauses: Sequence[float] = API_PAUSES
) -> Result:
    """Run a recorded step until it gets through. DBOS's own retries cannot wait as long as GitHub asks."""

    def attempt() -> Result:
        return DBOS.run_step({"name": action.__name__}, lambda: action(*arguments))

    for pause in pauses:
        try:
            return attempt()
        except TransientError as error:
            metrics.RETRIES.inc()
            log.warning("job %s: will retry %s: %r", DBOS.workflow_id, action.__name__, error)
            DBOS.sleep(max(pause, error.retry_after))
    return attempt()


@contextmanager
def running_jobs(reviewer: Reviewer, database_url: str, executor_id: str) -> Iterator[Jobs]:
    """Start the workers, which first resume what this executor left unfinished."""
    jobs = Jobs(reviewer)
    try:
        DBOS(
            config={
                "name": "cozybot",
                "system_database_url": database_url,
                "application_version": APPLICATION_VERSION,
                "executor_id": executor_id,
                "log_level": "CRITICAL",  # A failed launch is told in one line, not a traceback.
            }
        )
        DBOS.launch()
    except Exception as error:  # A bad URL fails in DBOS, SQLAlchemy or the driver, with no common class.
        reason = str(error).partition("\n")[0]
        raise CozybotError(f"The job database (COZYBOT_DATABASE_URL) cannot be opened: {reason}") from None
    DBOS.logger.setLevel(logging.WARNING)
    try:
        DBOS.register_queue(
            QUEUE,
            partition_concurrency=1,
            worker_concurrency=CONCURRENT_JOBS,
            polling_interval_sec=POLLING_SECONDS,
        )
        yield jobs
    finally:
        DBOS.destroy()

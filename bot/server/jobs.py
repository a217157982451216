"""The durable queue. DBOS records each finished step, so a job goes on from there after a restart."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar, TypeVarTuple, assert_never

from dbos import DBOS, SetEnqueueOptions, SetWorkflowID, WorkflowHandle

from bot.errors import CozybotError
from bot.github.errors import TransientError
from bot.github.model import Repository
from bot.github.triggers import BranchMoved, CheckCommit, CheckMergeGroup, CheckPull, Commanded, Trigger
from bot.server import metrics
from bot.server.commander import Commander
from bot.server.database import unusable
from bot.server.reviewer import Reviewer
from bot.server.verdict import Verdict, from_error

log = logging.getLogger(__name__)

# Commands do not wait behind renders, and a sweep waits for reviews without taking their place.
REVIEWS, COMMANDS, SWEEPS = QUEUES = "reviews", "commands", "sweeps"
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
    def __init__(self, reviewer: Reviewer, commander: Commander) -> None:
        self._reviewer = reviewer
        self._commander = commander

        @DBOS.workflow(name="job")
        def job(job_id: str, trigger: Trigger) -> None:
            try:
                self._run(job_id, trigger)
            except CozybotError as error:
                metrics.ABANDONED_JOBS.inc()
                log.error("job %s: abandoned: %r", job_id, error)

        self._job = job

    def submit(self, job_id: str, trigger: Trigger) -> WorkflowHandle[None]:
        """Store the job. An id runs only once, and the jobs of one queue and subject run in turn."""
        queue, subject = _lane(trigger)
        with (
            SetWorkflowID(job_id),
            SetEnqueueOptions(queue_partition_key=f"{trigger.repository.id}/{subject}"),
        ):
            handle = DBOS.enqueue_workflow(queue, self._job, job_id, trigger)
        DBOS.wake_queue(queue)
        return handle

    def unfinished(self) -> int:
        return len(DBOS.list_workflows(status=["ENQUEUED", "PENDING"], load_input=False, load_output=False))

    def _run(self, job_id: str, trigger: Trigger) -> None:
        match trigger:
            case CheckPull():
                self._check_pull(job_id, trigger)
            case CheckCommit():
                self._check_each(job_id, trigger.repository, _step(self._reviewer.find_pulls, trigger))
            case CheckMergeGroup():
                run_id = _step(self._reviewer.start_merge_group, trigger, job_id)
                verdict = _verdict(trigger.head, self._reviewer.judge_merge_group, trigger)
                _step(self._reviewer.conclude, trigger.repository, run_id, verdict.output)
            case BranchMoved():
                self._sweep(job_id, trigger)
            case Commanded():
                self._obey(job_id, trigger)
            case _:
                assert_never(trigger)

    def _check_each(self, job_id: str, repository: Repository, numbers: Sequence[int]) -> None:
        for number in numbers:
            self.submit(f"{job_id}/{number}", CheckPull(repository, number))

    def _check_pull(self, job_id: str, trigger: CheckPull) -> None:
        reviewer, repository = self._reviewer, trigger.repository
        pull, left_behind = _step(reviewer.read, trigger)
        if trigger.only_if_changed and not _step(reviewer.has_changed, repository, pull):
            return
        # Before the run exists, so that every later run on this commit knows of this pull request.
        _step(reviewer.note, repository, pull)
        self._check_each(job_id, repository, left_behind)
        if not pull.is_open:
            return
        run = _step(reviewer.start, repository, pull, job_id)
        verdict = _verdict(pull.head, reviewer.judge, repository, pull)
        twins = [
            (twin, _verdict(twin.head, reviewer.judge, repository, twin))
            for twin in _step(reviewer.twins, repository, pull)
        ]
        output = verdict.shared_with(twins)
        # The check first: it gates the merge, and a locked conversation refuses comments.
        _step(reviewer.conclude, repository, run.id, output)
        _step(reviewer.record, run, verdict)
        _step(reviewer.comment, run, verdict, output)

    def _sweep(self, job_id: str, trigger: BranchMoved) -> None:
        # One at a time, so that a push to a pull request never queues behind hundreds of these.
        for number in _step(self._reviewer.behind, trigger):
            again = CheckPull(trigger.repository, number, only_if_changed=True)
            try:
                self.submit(f"{job_id}/{number}", again).get_result(polling_interval_sec=POLLING_SECONDS)
            except Exception:  # One job's crash must not cost the other pull requests their verdicts.
                log.exception("job %s: #%d was not checked again", job_id, number)

    def _obey(self, job_id: str, trigger: Commanded) -> None:
        _step(self._commander.react, trigger)
        answer = _step(self._commander.carry_out, trigger)
        if answer.needs_check:
            self._check_each(job_id, trigger.repository, [trigger.number])
        if answer.reply:
            _step(self._commander.reply, trigger, answer.reply)


def _lane(trigger: Trigger) -> tuple[str, int | str]:
    match trigger:
        case CheckPull():
            return REVIEWS, trigger.number
        case CheckCommit():
            return COMMANDS, trigger.sha
        case CheckMergeGroup():
            return REVIEWS, trigger.head
        case BranchMoved():
            return SWEEPS, trigger.branch
        case Commanded():
            return COMMANDS, trigger.number


def _verdict(head: str, action: Callable[[*Arguments], Verdict], *arguments: *Arguments) -> Verdict:
    """Whatever goes wrong, there is something to conclude the run with."""
    try:
        return _step(action, *arguments, pauses=FETCH_PAUSES)
    except Exception as error:
        return from_error(error, head)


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
def running_jobs(jobs: Jobs, database_url: str, executor_id: str) -> Iterator[Jobs]:
    """Start the workers, which first resume what this executor left unfinished."""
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
        raise unusable(error) from None
    DBOS.logger.setLevel(logging.WARNING)
    try:
        for queue in QUEUES:
            DBOS.register_queue(
                queue,
                partition_concurrency=1,
                worker_concurrency=CONCURRENT_JOBS,
                polling_interval_sec=POLLING_SECONDS,
            )
        yield jobs
    finally:
        DBOS.destroy()

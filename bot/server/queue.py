"""The durable queue, on DBOS.

A job is one small JSON document, and no step of it is recorded: an interrupted job starts again from the top,
so a later release can finish it whatever its own steps are.
"""

import logging
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import Context
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple
from uuid import uuid4

import msgspec
from dbos import DBOS, DBOSClient, WorkflowSerializationFormat, WorkflowStatus

from bot.github.triggers import (
    BranchMoved,
    CatchUp,
    CheckCommit,
    CheckMergeGroup,
    CheckPull,
    Commanded,
    Survey,
    Trigger,
    Uninstalled,
)
from bot.server.database import Database, answering, unusable

log = logging.getLogger(__name__)

# Commands do not wait behind renders, and a sweep waits for reviews without taking their place.
REVIEWS, COMMANDS, SWEEPS = QUEUES = "reviews", "commands", "sweeps"
# The jobs of a lane run in turn, and a free worker draws a lane by lot. So a repository has at most this many
# tickets, however long its backlog is. Releases that share a database must agree on it.
LANES = 8
OTHER_JOBS = 4
POLLING_SECONDS = 0.25
# DBOS runs only the jobs of its own version, and by default derives that from the source,
# so an upgrade would strand the waiting jobs and every later job of their lanes.
APPLICATION_VERSION = "1"
STATES = {"ENQUEUED": "waiting", "DELAYED": "retrying", "PENDING": "running"}
_WAITING = ["ENQUEUED", "DELAYED"]
_FINISHED = ["SUCCESS", "ERROR", "CANCELLED", "MAX_RECOVERY_ATTEMPTS_EXCEEDED"]
_APPLICATION, _WORKFLOW = "cozybot", "job"
_BATCH = 200


class Job(msgspec.Struct, frozen=True):
    # The delivery's id. A job that another one submits adds to that, after a slash.
    id: str
    trigger: Trigger
    # In seconds since the epoch.
    accepted_at: float = msgspec.field(default_factory=time.time)
    attempt: int = 0
    version: int = 1

    @property
    def delivery(self) -> str:
        return self.id.partition("/")[0]

    def child(self, name: int, trigger: Trigger) -> "Job":
        return Job(f"{self.id}/{name}", trigger, self.accepted_at)


class _Place(NamedTuple):
    queue: str
    lane: str
    # Starts the key of each job on one subject. It starts with the repository's id, if there is one.
    subject: str


def _place(trigger: Trigger) -> _Place:
    match trigger:
        case Survey() | Uninstalled():
            return _Place(COMMANDS, "app", "app/")
        case CheckPull():
            queue, lane, subject = REVIEWS, str(trigger.number % LANES), f"pull/{trigger.number}"
        case CheckMergeGroup():
            queue, lane, subject = REVIEWS, f"group/{trigger.number % LANES}", "group"
        case Commanded():
            queue, lane, subject = COMMANDS, str(trigger.number % LANES), "comment"
        case CheckCommit():
            queue, lane, subject = COMMANDS, "commit", "commit"
        case BranchMoved() | CatchUp():
            queue, lane, subject = SWEEPS, "sweep", "sweep"
    return _Place(queue, f"{trigger.repository.id}/{lane}", f"{trigger.repository.id}/{subject}/")


class Queue:
    """Safe to share between threads. A database that does not answer is a TransientError."""

    def __init__(self, database: Database, executor_id: str) -> None:
        self._database = database
        self._executor_id = executor_id
        self._running: set[str] = set()
        self._suspects: set[str] = set()
        self._client = DBOSClient(
            system_database_engine=database.engine,
            application_name=_APPLICATION,
            retry_connection_errors=False,
            lazy=True,
        )

    def submit(self, job: Job, delay: float = 0) -> str:
        """Store the job, and give its key. A key is stored only once."""
        place = _place(job.trigger)
        key = place.subject + job.id + (f"~{uuid4().hex[:8]}" if job.attempt else "")
        options: Any = {
            "workflow_name": _WORKFLOW,
            "workflow_id": key,
            "queue_name": place.queue,
            "queue_partition_key": place.lane,
            "app_version": APPLICATION_VERSION,
            "serialization_type": WorkflowSerializationFormat.PORTABLE,
        }
        with answering():
            self._client.enqueue(
                options | ({"delay_seconds": delay} if delay else {}), msgspec.to_builtins(job)
            )
        DBOS.wake_queue(place.queue)
        return key

    def absorb(self, trigger: CheckPull) -> int:
        """Cancel the waiting jobs of this pull request, and say how many there were."""
        if keys := self.waiting(trigger):
            with answering():
                self._client.cancel_workflows(keys)
        return len(keys)

    def waiting(self, trigger: CheckPull) -> list[str]:
        return self._keys(status=_WAITING, workflow_id_prefix=_place(trigger).subject)

    def is_unfinished(self, key: str) -> bool:
        return bool(self._keys(workflow_ids=[key], status=list(STATES)))

    def is_ours(self, key: str) -> bool:
        """False once another server has taken the job over, or it has been deleted."""
        return bool(self._keys(workflow_ids=[key], status="PENDING", executor_id=self._executor_id))

    def depths(self) -> Counter[tuple[str, str]]:
        """By queue and state."""
        return Counter(
            (str(each.queue_name), STATES[each.status]) for each in self._list(status=list(STATES))
        )

    def busy_executors(self) -> set[str]:
        return {each.executor_id for each in self._list(status="PENDING") if each.executor_id}

    def take_over(self, executor_id: str) -> int:
        with answering():
            return len(DBOS.recover_workflows([executor_id]))

    def revive(self) -> None:
        """A job whose end could not be written, as on a full disk, would block its lane until a restart."""
        stuck = set(self._keys(status="PENDING", executor_id=self._executor_id)) - self._running
        # One that has just been claimed, or has just ended, looks the same for a moment.
        for key in stuck & self._suspects:
            log.warning("job %s is stuck, and will run again", key)
            with answering():
                self._client.resume_workflow(key)
        self._suspects = stuck - self._suspects

    def forget(self, repository_id: int) -> None:
        self._delete(workflow_id_prefix=f"{repository_id}/")

    def prune(self, history: timedelta) -> None:
        self._delete(status=_FINISHED, end_time=(datetime.now(UTC) - history).isoformat())

    @contextmanager
    def working(self, run: Callable[[str, Job], None], reviews: int, grace_seconds: float) -> Iterator[None]:
        """Run jobs, starting with those that this executor left unfinished."""

        @DBOS.workflow(name=_WORKFLOW, serialization_type=WorkflowSerializationFormat.PORTABLE)
        def workflow(document: dict[str, Any]) -> None:
            key, job = str(DBOS.workflow_id), msgspec.convert(document, Job)
            self._running.add(key)
            try:
                # In a context of its own, or DBOS would record each call to the queue as a step.
                Context().run(run, key, job)
            finally:
                self._running.discard(key)

        self._launch()
        try:
            for queue in QUEUES:
                DBOS.register_queue(
                    queue,
                    partition_concurrency=1,
                    worker_concurrency=reviews if queue == REVIEWS else OTHER_JOBS,
                    polling_interval_sec=POLLING_SECONDS,
                )
            yield
        finally:
            DBOS.destroy(workflow_completion_timeout_sec=round(grace_seconds))

    def _launch(self) -> None:
        try:
            DBOS(
                config={
                    "name": _APPLICATION,
                    "system_database_engine": self._database.engine,
                    "application_version": APPLICATION_VERSION,
                    "executor_id": self._executor_id,
                    "log_level": "CRITICAL",  # A failed launch is told in one line, not a traceback.
                }
            )
            DBOS.launch()
        except Exception as error:  # It can fail in DBOS, SQLAlchemy or the driver, with no common class.
            raise unusable(error) from None
        DBOS.logger.setLevel(logging.WARNING)
        DBOS.logger.handlers.clear()
        DBOS.logger.propagate = True

    def _delete(self, **filters: Any) -> None:
        while keys := self._keys(limit=_BATCH, **filters):
            with answering():
                self._client.delete_workflows(keys)

    def _keys(self, **filters: Any) -> list[str]:
        return [each.workflow_id for each in self._list(**filters)]

    def _list(self, **filters: Any) -> Sequence[WorkflowStatus]:
        with answering():
            return self._client.list_workflows(load_input=False, load_output=False, **filters)

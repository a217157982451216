"""One run of a job. It rides out a brief failure in place, and leaves a longer one to a later attempt."""

import logging
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar, TypeVarTuple

from bot.github.errors import TransientError
from bot.server import metrics
from bot.server.queue import Job, Queue
from bot.server.verdict import Verdict, provisional

log = logging.getLogger(__name__)

BRIEF_PAUSES = 0.1, 0.3, 1
# Between attempts, when the job holds no worker. Two hours in all, since no API means no report.
DELAYS = 2, 5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600
# After these, which take about a minute, a check says what stands in its way.
ATTEMPTS_TO_JUDGE = 5

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")


class DisownedError(Exception):
    """The job is no longer this server's to run."""


@dataclass(frozen=True)
class Attempt:
    queue: Queue
    key: str
    job: Job

    def step(self, action: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        for pause in BRIEF_PAUSES:
            try:
                return self._once(action, *arguments)
            except TransientError as error:
                if error.retry_after > pause:
                    raise
                metrics.RETRIES.inc()
                log.warning("will retry %s: %s", action.__name__, error)
                time.sleep(pause)
        return self._once(action, *arguments)

    def verdict(self, head: str, judge: Callable[[*Arguments], Verdict], *arguments: *Arguments) -> Verdict:
        """In the end there is something to conclude the run with."""
        try:
            return self.step(judge, *arguments)
        except TransientError as error:
            if self.job.attempt + 1 < ATTEMPTS_TO_JUDGE or (
                error.retry_after and self.job.attempt < len(DELAYS)
            ):
                raise
            return provisional(error, head)

    def _once(self, action: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        # A server that was only stalled must not post beside the one that took over.
        if not self.queue.is_ours(self.key):
            raise DisownedError
        return action(*arguments)

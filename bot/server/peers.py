"""Servers that share a database watch each other's pulse, and take over the jobs of one that falls silent."""

import logging
from uuid import uuid4

from bot.server import metrics
from bot.server.database import SERVERS, Database
from bot.server.queue import Queue

log = logging.getLogger(__name__)

BEATS_PER_TAKEOVER = 6


class Peers:
    """Silence is timed by the watcher alone, so the machines' clocks need not agree."""

    def __init__(self, database: Database, queue: Queue, executor_id: str, takeover_seconds: float) -> None:
        self._database = database
        self._queue = queue
        self._executor_id = executor_id
        # Each server's last beat, and for how many rounds it has been the same.
        self._heard: dict[str, tuple[str, int]] = {}
        self.interval = takeover_seconds / BEATS_PER_TAKEOVER

    def beat(self) -> None:
        self._database.put(SERVERS, {"id": self._executor_id}, {"beat": uuid4().hex})

    def watch(self) -> None:
        """One round. One that fails does not count, so an outage of the database condemns nobody."""
        # In this order, since a server has a row before it has a job.
        busy = self._queue.busy_executors()
        with self._database.transaction() as connection:
            beats = {row.id: row.beat for row in connection.execute(SERVERS.select())}
        self._heard = {name: (beat, self._silent_rounds(name, beat)) for name, beat in beats.items()}
        silent = {name for name, (_, rounds) in self._heard.items() if rounds >= BEATS_PER_TAKEOVER}
        for name in (silent | (busy - beats.keys())) - {self._executor_id}:
            if taken := self._queue.take_over(name):
                metrics.TAKEOVERS.inc(taken)
                log.warning("took over %d jobs of server %s", taken, name)
            self._strike(name)

    def leave(self) -> None:
        """The others then take over at once."""
        self._strike(self._executor_id)

    def _silent_rounds(self, name: str, beat: str) -> int:
        last, rounds = self._heard.get(name, ("", 0))
        return rounds + 1 if beat == last else 0

    def _strike(self, name: str) -> None:
        with self._database.transaction() as connection:
            connection.execute(SERVERS.delete().filter_by(id=name))

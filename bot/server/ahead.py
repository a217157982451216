"""Renders a base branch when it is pushed, so that the next check finds its base in the cache.

It only saves time, so a push is not stored, and one that fails is not tried again.
"""

import logging
import time
from threading import Condition, Thread

from bot import pipeline
from bot.errors import CozybotError
from bot.github.app import App
from bot.github.mirror import Mirror
from bot.github.model import Repository
from bot.layouts.access import Networks
from bot.server import metrics, worker
from bot.server.storage import Storage
from bot.server.workers import PreemptedError, Workers

log = logging.getLogger(__name__)

MOST_WAITING = 100
# Between the checks of a busy server, it would fetch and start over and over, only to be killed.
QUIET_SECONDS = 3


class Backlog:
    """The branches to render, each once however often it is pushed. Safe to share between threads."""

    def __init__(self) -> None:
        self._waiting: list[tuple[Repository, str]] = []
        self._changed = Condition()

    def add(self, repository: Repository, branch: str) -> None:
        with self._changed:
            if (repository, branch) not in self._waiting:
                self._waiting = [*self._waiting, (repository, branch)][-MOST_WAITING:]
                self._changed.notify()

    def take(self) -> tuple[Repository, str]:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting)
            return self._waiting.pop(0)


def render_ahead(
    backlog: Backlog, app: App, storage: Storage, workers: Workers, private_networks: Networks
) -> None:
    """Work through the backlog in a thread, one branch at a time, for as long as the server runs."""

    def render(repository: Repository, branch: str) -> None:
        url = f"{app.host.web_url}/{repository.full_name}.git"
        mirror = Mirror(storage.mirror(repository), url, app.token(repository), app.host.ca_file)
        request = pipeline.Request(
            repo=mirror.path,
            head=mirror.fetch_tip(branch),
            cache_dir=storage.cache(repository),
            private_networks=private_networks,
        )
        workers.run_aside(worker.fill_cache, request)

    def repeat() -> None:
        while True:
            repository, branch = backlog.take()
            while (left := QUIET_SECONDS - workers.idle_seconds()) > 0:
                time.sleep(left)
            try:
                with storage.using(repository):
                    render(repository, branch)
                metrics.RENDERED_AHEAD.inc()
            except PreemptedError:  # What it has rendered stays in the cache.
                backlog.add(repository, branch)
            except Exception as error:
                what = f"{branch} of {repository.full_name}"
                is_crash = not isinstance(error, CozybotError | OSError)
                log.warning("%s was not rendered ahead: %s", what, error, exc_info=is_crash)

    Thread(target=repeat, daemon=True).start()

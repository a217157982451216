"""Puts the server together and runs it."""

import gc
import logging
import os
import signal
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import timedelta
from threading import Event
from uuid import uuid4

import uvicorn
from fastapi import FastAPI

from bot.errors import CozybotError
from bot.github.app import App
from bot.github.triggers import Survey
from bot.server import logs
from bot.server.ahead import Backlog, render_ahead
from bot.server.commander import Commander
from bot.server.database import Database
from bot.server.jobs import Jobs
from bot.server.judge import Judge
from bot.server.ledger import Ledger
from bot.server.pages import Pages
from bot.server.peers import Peers
from bot.server.queue import Job, Queue
from bot.server.reviewer import Reviewer
from bot.server.roster import Owners, Roster
from bot.server.settings import Settings, load_settings
from bot.server.storage import Storage, claim_storage
from bot.server.timers import every
from bot.server.web import web_app
from bot.server.workers import Workers

log = logging.getLogger(__name__)

# For requests in flight, before the jobs get their time.
STOP_REQUESTS_SECONDS = 3


def serve(host: str, port: int) -> None:
    settings = load_settings()
    app = settings.app()
    logs.start(settings.log_format)
    # Ctrl-C ends the process at once. Its jobs run again.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with (
        _listen(host, port) as listener,
        claim_storage(settings.data_dir, settings.disk_gb * 10**9) as storage,
        _running(settings, app, storage) as web,
    ):
        server = _Server(
            uvicorn.Config(web, log_config=None, timeout_graceful_shutdown=STOP_REQUESTS_SECONDS)
        )
        signal.signal(signal.SIGTERM, server.handle_exit)
        # What is loaded by now stays, and a collection that walked it would hold up the webhooks.
        gc.freeze()
        gc.set_threshold(10_000)
        # A webhook takes the interpreter's lock anew after each wait, and jobs hold it for this long.
        sys.setswitchinterval(0.0005)
        log.info("listening on %s port %d", host, listener.getsockname()[1])
        server.run([listener])
        log.info("stopping: running jobs get %g s", settings.stop_seconds)
    log.info("stopped")
    # A normal exit would wait for the threads of the jobs that did not finish.
    os._exit(0)


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """uvicorn would raise the signal again as it ends, before the jobs have had their time."""
        yield


@contextmanager
def _running(settings: Settings, app: App, storage: Storage) -> Iterator[FastAPI]:
    tempfile.tempdir = str(storage.scratch)
    database = Database(
        settings.database_url.get_secret_value() if settings.database_url else storage.sqlite_url
    )
    ledger, queue = Ledger(database), Queue(database, storage.executor_id)
    public_url = str(settings.public_url) if settings.public_url else None
    pages = Pages(database, app, public_url, timedelta(days=settings.report_days))
    roster = Roster(app, Owners(app, settings.owners), database, queue, storage)
    peers = Peers(database, queue, storage.executor_id, settings.takeover_seconds)

    def catch_up() -> None:
        queue.submit(Job(f"timer-{uuid4().hex[:12]}", Survey()))

    def prune_history() -> None:
        queue.prune(timedelta(days=settings.history_days))

    with ExitStack() as stack:
        stack.enter_context(_among(peers))
        workers = stack.enter_context(closing(Workers(settings.workers, storage.scratch)))
        judge = Judge(app, storage, ledger, pages, workers, settings.private_networks)
        jobs = Jobs(queue, roster, Reviewer(app, ledger, judge), Commander(app, ledger, judge), Backlog())
        render_ahead(jobs.to_render, app, storage, workers, settings.private_networks)
        # Twice the workers, since a job also waits for GitHub.
        stack.enter_context(queue.working(jobs.run, 2 * settings.workers, settings.stop_seconds))
        stack.callback(jobs.stopping.set)
        catch_up()
        period = settings.catch_up_seconds
        every(period, catch_up, until=jobs.stopping, after=period)
        every(peers.interval, peers.watch, queue.revive, until=jobs.stopping)
        chores = storage.prune, roster.drop_strays, pages.prune, ledger.prune, prune_history
        every(period, *chores, until=jobs.stopping)
        yield web_app(settings.webhook_secret.get_secret_value(), queue, roster.owners, pages, app)


@contextmanager
def _among(peers: Peers) -> Iterator[None]:
    """The pulse goes on while the server stops, or its last jobs would be taken from it."""
    peers.beat()
    gone = Event()
    pulse = every(peers.interval, peers.beat, until=gone)
    try:
        yield
    finally:
        gone.set()
        pulse.join()
        with suppress(CozybotError):
            peers.leave()


def _listen(host: str, port: int) -> socket.socket:
    # Before any job starts, and not by uvicorn, which exits the process when the port is taken.
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        raise CozybotError(f"Cannot listen on {host} port {port}: {error}") from None
    # Connections inherit it. Without it, an answer's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener

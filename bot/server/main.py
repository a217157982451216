"""Puts the server together and runs it."""

import logging
import signal
import socket
from datetime import timedelta

import uvicorn

from bot.errors import CozybotError
from bot.server.commander import Commander
from bot.server.database import Database
from bot.server.jobs import Jobs, running_jobs
from bot.server.judge import Judge
from bot.server.ledger import Ledger
from bot.server.pages import Pages
from bot.server.reviewer import Reviewer
from bot.server.settings import load_settings
from bot.server.storage import claim_storage
from bot.server.web import web_app

log = logging.getLogger(__name__)


def serve(host: str, port: int) -> None:
    settings = load_settings()
    app = settings.app()
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("bot").setLevel(logging.INFO)
    # Ctrl-C ends the process as SIGTERM does. Jobs resume, and a normal exit would wait out their pauses.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with _listen(host, port) as listener, claim_storage(settings.data_dir) as storage:
        url = settings.database_url.get_secret_value() if settings.database_url else storage.sqlite_url
        database = Database(url)
        ledger = Ledger(database)
        public_url = str(settings.public_url) if settings.public_url else None
        pages = Pages(database, app, public_url, timedelta(days=settings.report_days))
        judge = Judge(app, storage, ledger, pages, settings.private_networks)
        reviewer, commander = Reviewer(app, ledger, judge), Commander(app, ledger, judge)
        with running_jobs(Jobs(reviewer, commander), url, storage.executor_id) as jobs:
            config = uvicorn.Config(
                web_app(settings.webhook_secret.get_secret_value(), jobs, pages), log_config=None
            )
            log.info("listening on %s port %d", host, listener.getsockname()[1])
            uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    # Before any job starts, and not by uvicorn, which exits the process when the port is taken.
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise CozybotError(f"Cannot listen on {host} port {port}: {error}") from None

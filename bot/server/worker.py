"""The process that runs checks for the server. It is given no credential, and ends when the server does."""

import gc
import gzip
import logging
import os
import resource
import signal
import sys
import traceback
from collections import Counter
from importlib import import_module
from multiprocessing.connection import Connection
from threading import Thread
from typing import NamedTuple

from msgspec.structs import replace

from bot import pipeline
from bot.errors import CozybotError, LimitError
from bot.reports.html import html
from bot.server.verdict import Verdict, from_report
from bot.tuning import tune_for_checks

MOST_MEGABYTES = 4096


class Checked(NamedTuple):
    verdict: Verdict
    # Gzipped HTML.
    page: bytes | None
    # How many renders were in the cache, under True, and how many were not.
    cached: Counter[bool]


class Reply(NamedTuple):
    result: object
    error: Exception | None
    peak_megabytes: float

    def unwrapped(self) -> object:
        if self.error:
            raise self.error
        return self.result


class CrashError(Exception):
    """An error that is cozybot's own fault. Its note holds the traceback."""


def check(request: pipeline.CheckRequest, with_page: bool) -> Checked:
    cached: list[bool] = []
    report = pipeline.check(replace(request, on_render=cached.append))
    page = None
    try:
        page = gzip.compress(html(report).encode(), 5) if with_page else None
    except Exception:  # The verdict is worth more than its link.
        logging.exception("no page for %s", report.head)
    return Checked(from_report(report, asked=bool(request.backports)), page, Counter(cached))


def fill_cache(request: pipeline.Request) -> None:
    """The platform itself is too large to send back."""
    pipeline.render(request)


def main(connection: Connection) -> None:
    tune_for_checks()
    # The pipeline would import these only once a check is waiting.
    for module in "bot.workspace", "bot.findings", "bot.backports.trial", "bot.review":
        import_module(module)
    gc.freeze()
    inherited = resource.getrlimit(resource.RLIMIT_DATA)[1]
    if inherited == resource.RLIM_INFINITY:
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEGABYTES * 2**20, inherited))
    Thread(target=_end_with_server, daemon=True).start()
    while True:
        try:
            function, arguments = connection.recv()
        except (EOFError, OSError):
            return
        result, error = None, None
        try:
            result = function(*arguments)
        except Exception as failure:
            error = _plain(failure)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (
            2**20 if sys.platform == "darwin" else 1024
        )
        connection.send(Reply(result, error, peak))
        # Now, while nobody waits, and not in the middle of a later check.
        gc.collect()


def _plain(error: Exception) -> Exception:
    """Not every exception survives pickling."""
    if isinstance(error, CozybotError):
        return (LimitError if isinstance(error, LimitError) else CozybotError)(str(error))
    if isinstance(error, OSError):
        return OSError(str(error))
    if isinstance(error, MemoryError):
        return CozybotError(f"The check needed over {MOST_MEGABYTES} MB of memory.")
    crash = CrashError(repr(error))
    crash.add_note("".join(traceback.format_exception(error)))
    return crash


def _end_with_server() -> None:
    # The server writes nothing here, so this returns when it dies. Helm and git are in our process group.
    os.read(sys.stdin.fileno(), 1)
    os.killpg(0, signal.SIGKILL)

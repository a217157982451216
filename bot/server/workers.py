"""A pool of worker processes, so that a check can neither slow the webhooks nor grow or crash the server."""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import Pipe
from pathlib import Path
from queue import LifoQueue
from tempfile import mkdtemp
from typing import TypeVar, TypeVarTuple, cast

from bot.errors import LimitError
from bot.github.errors import TransientError
from bot.server.worker import Reply

# Many times what Cozystack takes with an empty cache.
LONGEST_CALL_SECONDS = 900
# A worker lives long, so that checks do not pay for imports, but is replaced after either of these.
MOST_CALLS = 200
RECYCLE_MEGABYTES = 768
_GLANCE_SECONDS = 0.05
_SECRETS = {"COZYBOT_WEBHOOK_SECRET", "COZYBOT_PRIVATE_KEY_FILE", "COZYBOT_DATABASE_URL", "COZYBOT_ENV_FILE"}
# It steps back before its imports, so that a webhook gets a core while checks use them all.
_PROGRAM = (
    "import os, sys; os.nice(10); "
    "from bot.server.worker import Connection, main; main(Connection(int(sys.argv[1])))"
)

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")


class PreemptedError(Exception):
    """Work that can wait has made way for a check."""


class Workers:
    """Safe to share between threads."""

    def __init__(self, count: int, scratch: Path, seconds: float = LONGEST_CALL_SECONDS) -> None:
        self._scratch = scratch
        self._seconds = seconds
        self._last_worked = time.monotonic()
        # The last to finish is the next to work, so a quiet server has only one.
        self._idle: LifoQueue[_Worker] = LifoQueue()
        self._all = [_Worker(scratch) for _ in range(count)]
        for worker in self._all:
            self._idle.put(worker)

    def run(self, function: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        worker = self._idle.get()
        try:
            reply = worker.call((function, arguments), self._seconds)
        finally:
            self._last_worked = time.monotonic()
            self._idle.put(worker)
        return cast(Result, reply.unwrapped())

    def run_aside(self, function: Callable[[*Arguments], object], *arguments: *Arguments) -> None:
        """In a process of its own, which is killed as soon as a worker has something to do."""
        spare = _Worker(self._scratch)
        try:
            spare.call((function, arguments), self._seconds, self.is_busy).unwrapped()
        finally:
            spare.end()

    def is_busy(self) -> bool:
        return self._idle.qsize() < len(self._all)

    def idle_seconds(self) -> float:
        return 0 if self.is_busy() else time.monotonic() - self._last_worked

    def close(self) -> None:
        for worker in self._all:
            worker.end()


class _Worker:
    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._process: subprocess.Popen[bytes] | None = None
        self._calls = 0

    def call(self, task: object, seconds: float, must_yield: Callable[[], bool] = lambda: False) -> Reply:
        if self._process is None or self._process.poll() is not None:
            self._start()
        try:
            self._connection.send(task)
            deadline = time.monotonic() + seconds
            while not self._connection.poll(_GLANCE_SECONDS):
                if must_yield():
                    self.end()
                    raise PreemptedError
                if time.monotonic() > deadline:
                    self.end()
                    raise LimitError(f"The check took over {seconds:g} s.")
            reply: Reply = self._connection.recv()
        except (EOFError, OSError):
            status = self.end()
            raise TransientError(
                f"The check's process ended with status {status}. Is memory short?"
            ) from None
        self._calls += 1
        if self._calls >= MOST_CALLS or reply.peak_megabytes > RECYCLE_MEGABYTES:
            with suppress(OSError):  # The next call tries again.
                self._start()
        return reply

    def end(self) -> int | None:
        process, self._process = self._process, None
        if process is None:
            return None
        with process, suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        self._connection.close()
        shutil.rmtree(self._folder, ignore_errors=True)
        return process.returncode

    def _start(self) -> None:
        self.end()
        self._folder, self._calls = mkdtemp(prefix="worker-", dir=self._scratch), 0
        self._connection, theirs = Pipe()
        environment = {name: value for name, value in os.environ.items() if name not in _SECRETS}
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _PROGRAM, str(theirs.fileno())],
                stdin=subprocess.PIPE,
                pass_fds=[theirs.fileno()],
                env=environment | {"TMPDIR": self._folder, "PYTHONPATH": os.pathsep.join(sys.path)},
                process_group=0,
            )

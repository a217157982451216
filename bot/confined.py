"""Runs a Go program on untrusted input, with a clean environment and limits on time, memory and output."""

import os
import selectors
import signal
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from bot.errors import LimitError

_NICENESS = 5
_OUT_OF_MEMORY = ("fatal error: out of memory", "fatal error: runtime: ", "fatal error: stack overflow")


class Limits(Struct, frozen=True):
    cpu_seconds: int = 15
    wall_seconds: int = 25
    memory_megabytes: int = 1024
    output_megabytes: int = 32
    # Processor time for one chart: every run of Helm, and reading what goes in and comes out.
    chart_seconds: int = 20

    def check_output(self, size: int) -> None:
        if size > self.output_megabytes * 2**20:
            raise self.too_much_output()

    def too_much_output(self) -> LimitError:
        return LimitError(f"it renders over {self.output_megabytes} MB")


LIMITS = Limits()


class Ended(NamedTuple):
    status: int
    stdout: bytes
    stderr: str
    cpu_seconds: float


class Stopwatch:
    """The processor time that one chart takes, in this thread and in the programs that it ran."""

    def __init__(self) -> None:
        self._start = time.thread_time()

    @property
    def seconds(self) -> float:
        return time.thread_time() - self._start

    def check(self, program_seconds: float = 0) -> None:
        self._start -= program_seconds
        if self.seconds > LIMITS.chart_seconds:
            raise LimitError(f"it took over {LIMITS.chart_seconds} s of processor time")


def run_confined(name: str, command: Sequence[str], scratch: Path, environment: dict[str, str]) -> Ended:
    """Run in the scratch folder, which is also its home. Raises LimitError."""
    # The shell sets the limits, so that they hold even if cozybot is killed.
    confine = (
        f"ulimit -c 0; ulimit -t {LIMITS.cpu_seconds}; ulimit -d {LIMITS.memory_megabytes * 1024}; "
        f'ulimit -f {LIMITS.output_megabytes * 2048}; exec "$@" 2>.stderr 3>&1 >.stdout'
    )
    # Runs are short and side by side, so collecting garbage early or in parallel only costs time.
    runtime = {"GOMAXPROCS": "1", "GOGC": "1000", "GOMEMLIMIT": f"{LIMITS.memory_megabytes // 2}MiB"}
    with (
        subprocess.Popen(
            ["/bin/sh", "-c", confine, name, *command],
            cwd=scratch,
            env={"HOME": str(scratch), **runtime, **environment},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
        ) as process,
        selectors.DefaultSelector() as selector,
    ):
        # All runs wait for one interpreter, which must not wait for a core behind them.
        os.setpriority(os.PRIO_PROCESS, process.pid, os.nice(0) + _NICENESS)
        # The pipe carries nothing. It closes as the program ends, which is noticed sooner than by polling.
        assert process.stdout
        selector.register(process.stdout, selectors.EVENT_READ)
        if not selector.select(LIMITS.wall_seconds):
            process.kill()
            raise LimitError(f"{name} took over {LIMITS.wall_seconds} s")
        _, waited, usage = os.wait4(process.pid, 0)
        status = process.returncode = os.waitstatus_to_exitcode(waited)
    stdout, stderr = (scratch / ".stdout").read_bytes(), (scratch / ".stderr").read_text(errors="replace")
    ended = Ended(status, stdout, stderr, usage.ru_utime + usage.ru_stime)
    if status in (-signal.SIGKILL, -signal.SIGXCPU):
        raise LimitError(f"{name} took over {LIMITS.cpu_seconds} s of processor time")
    if status == -signal.SIGXFSZ or len(ended.stdout) >= LIMITS.output_megabytes * 2**20:
        raise LIMITS.too_much_output()
    # Go's runtime ends with 2, and a program that reports an error of its own with 1.
    if status not in (0, 1) and any(sign in ended.stderr for sign in _OUT_OF_MEMORY):
        raise LimitError(f"{name} needed over {LIMITS.memory_megabytes} MB of memory")
    return ended

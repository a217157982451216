import os
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from bot.errors import CozybotError, LimitError
from bot.github.errors import TransientError
from bot.server import workers as module
from bot.server.worker import MOST_MEGABYTES, CrashError
from bot.server.workers import PreemptedError, Workers


def is_running(process):
    status = Path(f"/proc/{process}/stat")
    return status.exists() and status.read_text().rpartition(") ")[2][0] != "Z"


def test_a_worker_is_reused_survives_errors_and_is_replaced_with_its_scratch_files(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "MOST_CALLS", 5)
    with closing(Workers(1, tmp_path)) as workers:
        first, leaked = workers.run(os.getpid), Path(workers.run(tempfile.mkdtemp))
        with pytest.raises(CrashError, match="ValueError"):
            workers.run(int, "x")
        with pytest.raises(CozybotError, match=f"over {MOST_MEGABYTES} MB"):
            workers.run(bytes, MOST_MEGABYTES * 2**20)
        assert leaked.is_relative_to(tmp_path)
        assert workers.run(os.getpid) == first

        second = workers.run(os.getpid)
        assert (second != first, is_running(first), leaked.exists()) == (True, False, False)
        with pytest.raises(TransientError, match="status -9"):
            workers.run(os.kill, second, signal.SIGKILL)
    assert list(tmp_path.iterdir()) == []


def test_a_check_that_hangs_is_ended_and_holds_up_no_other(tmp_path):
    with closing(Workers(2, tmp_path)) as workers, ThreadPoolExecutor(1) as thread:
        gate = tmp_path / "gate"
        hanging = thread.submit(
            workers.run, os.system, f"touch {gate}; while [ -e {gate} ]; do sleep 0.05; done"
        )
        while not (gate.exists() or hanging.done()):
            time.sleep(0.05)
        try:
            assert (workers.run(abs, -1), hanging.done()) == (1, False)
        finally:
            gate.unlink()

    with (
        closing(Workers(1, tmp_path, seconds=0.2)) as workers,
        pytest.raises(LimitError, match=r"over 0\.2 s"),
    ):
        workers.run(time.sleep, 60)


def test_work_on_the_side_is_ended_by_a_check(tmp_path):
    started = tmp_path / "started"
    with closing(Workers(1, tmp_path)) as workers, ThreadPoolExecutor(1) as thread:
        program = f"echo $PPID > {started}.new; mv {started}.new {started}; sleep 60"
        aside = thread.submit(workers.run_aside, os.system, program)
        while not (started.exists() or aside.done()):
            time.sleep(0.05)
        workers.run(time.sleep, 1)

        with pytest.raises(PreemptedError):
            aside.result()
        assert not is_running(int(started.read_text()))


def test_a_busy_worker_and_its_programs_end_with_a_killed_server(tmp_path):
    program = (
        "import os, pathlib, sys; from bot.server.workers import Workers; "
        "Workers(1, pathlib.Path(sys.argv[1])).run(os.system, 'echo $PPID $$; exec sleep 60')"
    )
    environment = {**os.environ, "PYTHONPATH": str(Path(module.__file__).parents[2])}
    with subprocess.Popen(
        [sys.executable, "-c", program, tmp_path], stdout=subprocess.PIPE, env=environment
    ) as server:
        orphans = server.stdout.readline().decode().split()
        assert [is_running(each) for each in orphans] == [True, True]
        server.kill()
        start = time.monotonic()
        server.stdout.read()  # It ends when the last process that holds it does.

    assert time.monotonic() - start < 30

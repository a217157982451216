"""Floods the real server on loopback while GitHub fails and processes are killed, and checks every verdict.

    python -m benchmarks.load [--postgresql]

On PostgreSQL there are two servers, and each killed one is replaced by one with an empty data folder.
The kills fall in the first half, so that the second shows whether one process grows. It needs Linux.
"""

import os
import signal
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import quantiles
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

from benchmarks.load_sender import send
from benchmarks.load_traffic import Traffic
from benchmarks.measure import machine
from tests.loopback.github import LoopbackGitHub
from tests.loopback.server import Server
from tests.peers.postgres import postgres

MOST_P99_SECONDS = 0.05
# From early in the second half to the end. Pools of threads and connections fill up to their bounds.
MOST_GROWTH_MEGABYTES = 25
MOST_GROWTH_FILES = 40
PATIENCE_SECONDS = 1800
SAMPLES = 10


@dataclass(frozen=True)
class Plan:
    deliveries: int = 2000
    pulls: int = 200
    kills: int = 20
    errors: float = 0.1
    per_second: float = 10
    seed: int = 1


class Usage(NamedTuple):
    megabytes: float
    files: float
    worker_megabytes: float


@dataclass
class Result:
    answers: list[float] = field(default_factory=list)
    usage: list[Usage] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    runs: int = 0
    failed_calls: int = 0
    killed_servers: int = 0
    killed_workers: int = 0


class Fleet:
    """The first server is watched, and the last is killed."""

    def __init__(self, github: LoopbackGitHub, folder: Path, database_url: str, stack: ExitStack) -> None:
        self._github, self._folder, self._database_url, self._stack = github, folder, database_url, stack
        self._started = 0
        self.servers = [self._new() for _ in range(2 if database_url else 1)]

    def kill_server(self) -> None:
        self.servers[-1].kill()
        if self._database_url:
            self.servers[-1] = self._new()
        else:
            self.servers[-1].start()

    def kill_worker(self) -> int:
        for worker in self.servers[-1].workers()[:1]:
            with suppress(ProcessLookupError):
                os.kill(worker, signal.SIGKILL)
                return 1
        return 0

    def usage(self) -> Usage:
        server = self.servers[0]
        own = server.metric("process_resident_memory_bytes") / 2**20
        return Usage(
            own, server.metric("process_open_fds"), max(map(_megabytes, server.workers()), default=0)
        )

    def _new(self) -> Server:
        self._started += 1
        settings = {"COZYBOT_DATABASE_URL": self._database_url, "COZYBOT_TAKEOVER_SECONDS": "3"}
        server = Server(self._github, self._folder / f"server-{self._started}", **settings)
        server.start()
        self._stack.callback(server.kill)
        return server


def run(plan: Plan, folder: Path, database_url: str = "") -> Result:
    random, luck, result = Random(plan.seed), Random(plan.seed), Result()
    half = plan.deliveries // 2
    kills = {half * (each + 1) // plan.kills for each in range(plan.kills)}
    worker_kills = {each - half // plan.kills // 4 - 1 for each in kills}
    samples = {half + half * (each + 1) // SAMPLES - 1 for each in range(1, SAMPLES)}
    with ExitStack() as stack:
        sender = stack.enter_context(ProcessPoolExecutor(1, get_context("spawn")))
        github = stack.enter_context(LoopbackGitHub(folder / "github"))
        traffic = Traffic(github, folder / "source", plan.pulls, random)
        fleet = Fleet(github, folder, database_url, stack)
        # Half of the failed calls take effect, and only their answer is lost.
        github.chance_failure = lambda: luck.random() < 0.5 if luck.random() < plan.errors else None
        due = time.monotonic()
        for index, delivery in enumerate(traffic.deliveries(plan.deliveries)):
            time.sleep(max(0, due - time.monotonic()))
            due = time.monotonic() + 1 / plan.per_second
            port = fleet.servers[index % len(fleet.servers)].port
            result.answers.append(sender.submit(send, port, *traffic.request(delivery)).result())
            if index in worker_kills:
                result.killed_workers += fleet.kill_worker()
            if index in kills:
                fleet.kill_server()
                result.killed_servers += 1
            if index in samples:
                result.usage.append(fleet.usage())
        fleet.servers[0].wait_until_idle(PATIENCE_SECONDS)
        result.usage.append(fleet.usage())
        result.faults = traffic.faults()
        result.runs = sum(len(each.check_runs) for each in traffic.repositories)
        result.failed_calls = sum(call.status == 502 for call in github.calls)
    return result


def _megabytes(process: int) -> float:
    with suppress(OSError):
        return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20
    return 0


@click.command()
@click.option("--postgresql", is_flag=True)
@click.option("--deliveries", default=Plan.deliveries)
@click.option("--pulls", default=Plan.pulls)
@click.option("--kills", default=Plan.kills)
@click.option("--errors", type=float, default=Plan.errors)
@click.option("--per-second", type=float, default=Plan.per_second)
@click.option("--seed", default=Plan.seed)
def main(
    postgresql: bool, deliveries: int, pulls: int, kills: int, errors: float, per_second: float, seed: int
) -> None:
    """Exits with 1 if a verdict is wrong, webhooks are slow, or the server grows."""
    print(f"Before: {machine()}", flush=True)
    start = time.monotonic()
    with TemporaryDirectory(prefix="cozybot-load-") as folder, ExitStack() as stack:
        url = stack.enter_context(postgres()) if postgresql else ""
        result = run(Plan(deliveries, pulls, kills, errors, per_second, seed), Path(folder), url)
    percentiles = quantiles(result.answers, n=100)
    first, last = result.usage[0], result.usage[-1]
    misses = {
        "webhooks are slow": percentiles[98] > MOST_P99_SECONDS,
        "memory grows": last.megabytes - first.megabytes > MOST_GROWTH_MEGABYTES,
        "open files grow": last.files - first.files > MOST_GROWTH_FILES,
    }
    problems = [*result.faults, *(miss for miss, is_so in misses.items() if is_so)]
    print(
        f"After: {machine()}, {time.monotonic() - start:.0f} s on {'PostgreSQL' if postgresql else 'SQLite'}",
        f"{len(result.answers)} deliveries, {pulls} pull requests, {result.runs} check runs",
        f"{result.failed_calls} failed calls; killed {result.killed_servers} servers "
        f"and {result.killed_workers} workers",
        f"Wrong verdicts, stray runs or double comments: {len(result.faults)}",
        f"Webhooks: median {percentiles[49] * 1000:.1f} ms, 99th percentile {percentiles[98] * 1000:.1f} ms, "
        f"longest {max(result.answers) * 1000:.0f} ms",
        *(
            f"{title}: {' '.join(f'{each:.0f}' for each in series)}"
            for title, series in zip(
                ("Server MB", "Open files", "Largest worker MB"), zip(*result.usage, strict=True), strict=True
            )
        ),
        *(f"FAILED: {problem}" for problem in problems),
        sep="\n",
    )
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()

"""Times whole processes, as a user would."""

import os
import platform
import resource
import subprocess
import sys
import time
from collections.abc import Iterable
from statistics import median
from typing import NamedTuple


class Cost(NamedTuple):
    wall: float
    # Of the process and all that it started. On a busy machine it is the steadier figure.
    cpu: float

    def plus(self, other: "Cost") -> "Cost":
        return Cost(self.wall + other.wall, self.cpu + other.cpu)

    def __sub__(self, other: "Cost") -> "Cost":
        return Cost(self.wall - other.wall, self.cpu - other.cpu)

    def __str__(self) -> str:
        return f"{self.wall:5.2f} s ({self.cpu:5.2f} s CPU)"


class Run(NamedTuple):
    cost: Cost
    output: str


def cozybot(*arguments: str) -> Run:
    """Either verdict will do, but there must be one."""
    before = now()
    command = [sys.executable, "-m", "bot", *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    cost = now() - before
    if done.returncode not in (0, 1) or not done.stdout:
        sys.exit(f"cozybot {' '.join(arguments)} failed: {done.stderr}")
    return Run(cost, done.stdout)


def typical(costs: Iterable[Cost]) -> Cost:
    walls, cpus = zip(*costs, strict=True)
    return Cost(median(walls), median(cpus))


def largest_process() -> int:
    """In megabytes, of all that have been started and have ended so far."""
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024


def machine() -> str:
    return f"{os.cpu_count()} cores, {platform.machine()}, load {os.getloadavg()[0]:.1f}"


def now() -> Cost:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Cost(time.perf_counter(), children.ru_utime + children.ru_stime)

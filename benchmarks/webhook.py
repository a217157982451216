"""Times the real server on loopback, from a webhook to its concluded check, beside the command line.

It needs a quiet machine: the server's workers run at a lower priority than the command does.
"""

import json
import sys
import time
from argparse import ArgumentParser
from itertools import chain, cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.measure import cozybot, machine
from bot.backports.series import log
from bot.errors import CozybotError
from bot.git.repository import Repository
from bot.replay import Merge, merges
from tests.loopback.github import LoopbackGitHub
from tests.loopback.server import Server

GOAL_SECONDS = 0.5
PATIENCE_SECONDS = 900
# They take turns. After a push, the server first listens for a further one.
EVENTS = "opened", "synchronize"


class Race:
    """Each side has a cache of its own, and both see the same pull requests in the same order."""

    def __init__(self, github: LoopbackGitHub, server: Server, clone: Path, folder: Path) -> None:
        self._github, self._server, self._clone, self._folder = github, server, clone, folder
        self.hosted = github.add_repository("acme/platform", clone)
        (folder / "description").touch()

    def run(self, merge: Merge, event: str) -> tuple[float, float]:
        """The seconds that the server took, and that the command did."""
        with self._github.delayed_webhooks():
            pull = self.hosted.open_pull(self._head(merge), base=merge.base)
        with self._github.hold("checks/update") as concluded:
            start = time.perf_counter()
            pull.announce(event)
            if not concluded.wait(PATIENCE_SECONDS):
                sys.exit(f"The server concluded no check. Its log:\n{self._server.log}")
            served = time.perf_counter() - start
        pull.close()
        self._server.wait_until_idle()

        command = cozybot(
            *("check", "--repo", str(self._clone), "--cache-dir", str(self._folder / "cache")),
            *("--base", merge.base, "--head", pull.head, "--base-branch", pull.base_branch),
            *("--body-file", str(self._folder / "description"), "--format", "json"),
        )
        check = pull.checks[-1]
        # Only a check with a report has a link.
        if not check.details_url or check.conclusion != json.loads(command.output)["conclusion"]:
            sys.exit(f"The server and the command disagree on {merge.commit}:\n{check.summary}")
        return served, command.cost.wall

    def _head(self, merge: Merge) -> str:
        with Repository.open(self._clone) as repository:
            parents = log(repository, "--max-count=1", merge.commit)[0].parents
        return parents[1] if len(parents) > 1 else merge.commit


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("range", help="the merges to send as pull requests, such as main~30..main")
    options = parser.parse_args()
    history = merges(options.clone, options.range)
    if len(history) <= len(EVENTS):
        parser.error(f"it takes over {len(EVENTS)} merges, since the first only fills the caches")

    gaps: dict[str, list[float]] = {event: [] for event in EVENTS}
    print(f"{'Merge':11}{'Event':13}  Server  Command  Difference")
    with (
        TemporaryDirectory() as folder,
        LoopbackGitHub(Path(folder, "github")) as github,
        Server(github, Path(folder, "server")) as server,
    ):
        race = Race(github, server, options.clone.absolute(), Path(folder))
        race.run(history[0], EVENTS[0])
        for merge, event in zip(history[1:], cycle(EVENTS)):
            served, command = race.run(merge, event)
            gaps[event].append(served - command)
            figures = f"{served:6.2f} s {command:6.2f} s {served - command:+9.2f} s"
            print(f"{merge.commit[:9]:11}{event:13}{figures}", flush=True)
    for name, each in (*gaps.items(), ("all", list(chain(*gaps.values())))):
        print(f"Difference, {name} ({len(each)}): median {median(each):+.2f} s, worst {max(each):+.2f} s")
    print(f"The goal is at most {GOAL_SECONDS} s.\n{machine()}")


if __name__ == "__main__":
    try:
        main()
    except CozybotError as error:
        sys.exit(str(error))

"""What one more backport target adds to a check, once the target's own commit is cached."""

import json
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.history import latest_pulls
from benchmarks.measure import Cost, cozybot, machine, typical
from bot.backports.branches import Branches
from bot.errors import CozybotError
from bot.git.repository import Repository
from bot.pipeline import profile_at


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, help="a clone with its release branches")
    parser.add_argument("--pulls", type=int, default=15, help="how many of the latest merges to check")
    parser.add_argument("--target", help="the branch to pick onto (default: the newest release branch)")
    options = parser.parse_args()
    profile = profile_at(options.clone, "HEAD")
    with Repository.open(options.clone) as repository:
        pulls = latest_pulls(repository, "HEAD", profile.packages_folder, options.pulls)
        branches = Branches(repository, profile.backports)
        targets = [branches.named(options.target)] if options.target else branches.releases
    if not pulls or not targets:
        raise CozybotError("The clone needs merges and a release branch.")

    added: dict[str, list[Cost]] = {}
    print(f"Onto {targets[0].name}\n{'':20}{'no target':24}{'added':24}added when run again")
    with TemporaryDirectory() as cache:
        where = "--repo", str(options.clone), "--cache-dir", cache, "--format", "json"
        cozybot("audit", *where, "--rev", targets[0].commit)
        for pull in pulls:
            check = "check", *where, "--base", pull.base, "--head", pull.head
            cozybot(*check)
            alone = cozybot(*check).cost
            # The first run still has to render what the pick changes on the target.
            first, again = (cozybot(*check, "--backport", targets[0].commit) for _ in range(2))
            outcome = json.loads(first.output)["backports"][0]["outcome"]
            print(
                f"{pull.name:10}{outcome:10}{alone}   {first.cost - alone}   {again.cost - alone}", flush=True
            )
            for group in "all", outcome:
                added.setdefault(group, []).append(first.cost - alone)
    for group, costs in added.items():
        print(f"Median added, {group} ({len(costs)}): {typical(costs)}")
    print(machine())


if __name__ == "__main__":
    try:
        main()
    except CozybotError as error:
        sys.exit(str(error))

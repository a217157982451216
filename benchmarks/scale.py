"""Times a cold check and one-package changes on a generated platform, and on one ten times its size."""

import json
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.measure import Cost, cozybot, largest_process, machine, typical
from benchmarks.scale_platform import GeneratedPlatform, Source

GROWTH = 10
GOALS = {"cold": 12, "warm": 2}
FEWEST_PACKAGES = 17


class Measured(NamedTuple):
    cold: Cost
    warm: Cost


def measure(folder: Path, packages: int, changes: int) -> Measured:
    platform = GeneratedPlatform(folder / "repository", packages)
    where = "--repo", str(platform.path), "--cache-dir", str(folder / "cache"), "--format", "json"

    def check(source: Source) -> Cost:
        run = cozybot("check", *where, "--base", platform.base, "--head", platform.change(source))
        report = json.loads(run.output)
        if len(report["changes"]["releases"]) != 1 or report["unchecked"] or report["findings"]:
            sys.exit(
                f"The check of {source.name} should find one changed release and no fault:\n{run.output}"
            )
        return run.cost

    # Spread over the platform, so that every kind and depth can come up.
    chosen = [platform.sources[each * len(platform.sources) // (changes + 1)] for each in range(changes + 1)]
    cold, *warm = map(check, dict.fromkeys(chosen))
    result = Measured(cold, typical(warm))
    print(f"{platform.packages:8}  {result.cold}  {result.warm}  {largest_process():4} MB", flush=True)

    releases = json.loads(cozybot("render", *where, "--rev", platform.base, "--preset", "full").output)
    rendered = {each["name"] for each in releases["releases"] if each["objects"]}
    if missing := [each.name for each in platform.sources if _release_name(each) not in rendered]:
        sys.exit(f"These rendered nothing: {', '.join(missing)}")
    return result


def _release_name(source: Source) -> str:
    return f"{source.name}-example" if source.kind == "application" else source.name


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--packages", type=int, default=170, help="in the smaller platform (default: 170)")
    parser.add_argument("--changes", type=int, default=7, help="how many to time on each (default: 7)")
    parser.add_argument("--keep", type=Path, help="a new folder to leave the repositories and caches in")
    options = parser.parse_args()
    if options.packages < FEWEST_PACKAGES or options.changes < 1:
        parser.error(f"it takes at least {FEWEST_PACKAGES} packages and one change")
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists already")

    print(f"Packages  {'Empty cache':21}  {'One package changed':21}  Largest process")
    with TemporaryDirectory() as temporary:
        small, large = (
            measure((options.keep or Path(temporary)) / str(size), size, options.changes)
            for size in (options.packages, GROWTH * options.packages)
        )
    for (name, goal), before, after in zip(GOALS.items(), small, large, strict=True):
        ratios = f"{after.wall / before.wall:.1f} times as slow ({after.cpu / before.cpu:.1f} in CPU time)"
        print(f"A {name} check is {ratios}. The goal is at most {goal}.")
    print(machine())


if __name__ == "__main__":
    main()

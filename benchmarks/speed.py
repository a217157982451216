"""Times checks of consecutive merges, as whole processes, beside plain Helm on both sides."""

import resource
from argparse import ArgumentParser
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory

from benchmarks.baseline import plain_helm
from benchmarks.measure import Cost, cozybot, machine, typical
from bot.git.repository import Repository
from bot.pipeline import profile_at
from bot.replay import Merge, merges


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("range", help="the merges to check, such as main~60..main")
    options = parser.parse_args()
    history = merges(options.clone, options.range)
    folder = f"{profile_at(options.clone, history[-1].commit).packages_folder}/"
    with Repository.open(options.clone) as repository:
        changed = {merge: repository.changed_paths(merge.base, merge.commit) for merge in history}
    touching = [merge for merge in history if any(path.startswith(folder) for path in changed[merge])]

    with TemporaryDirectory() as cache:

        def check(merge: Merge, output: str = "json") -> Cost:
            where = "--repo", str(options.clone), "--cache-dir", cache, "--format", output
            return cozybot("check", *where, "--base", merge.base, "--head", merge.commit).cost

        cold = check(touching[0])
        warm = [check(merge) for merge in touching[1:]]
        untouched = [check(merge) for merge in history if merge not in touching]
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024
        slowest = touching[1 + warm.index(max(warm))]
        formats = {each: check(slowest, each) for each in ("text", "json", "markdown", "sarif", "html")}
        sides = [
            plain_helm(options.clone, each, Path(cache)) for each in (touching[0].base, touching[0].commit)
        ]

    baseline = Cost(*map(sum, zip(*sides, strict=True)))
    rows = {
        "Plain Helm, both sides": baseline,
        "Empty cache": cold,
        f"Median of {len(warm)} merges": typical(warm),
        "90th percentile": Cost(
            *(quantiles(each, n=10, method="inclusive")[-1] for each in zip(*warm, strict=True))
        ),
        **({f"No package touched ({len(untouched)})": typical(untouched)} if untouched else {}),
        **{f"Slowest merge again, as {name}": cost for name, cost in formats.items()},
    }
    for name, cost in rows.items():
        print(f"{name:34}{cost}  {baseline.wall / cost.wall:5.1f} times as fast")
    print(f"Largest process: {peak} MB\n{machine()}")


if __name__ == "__main__":
    main()

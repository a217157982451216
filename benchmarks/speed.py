"""Times checks of consecutive merges, as whole processes, beside plain Helm on both sides."""

from argparse import ArgumentParser
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory

from benchmarks.baseline import plain_helm
from benchmarks.measure import Cost, cozybot, largest_process, machine, typical
from bot.git.repository import Repository
from bot.pipeline import profile_at
from bot.replay import Merge, merges

POINTS = 5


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

    def check(merge: Merge, cache: str, output: str = "json") -> Cost:
        where = "--repo", str(options.clone), "--cache-dir", cache, "--format", output
        return cozybot("check", *where, "--base", merge.base, "--head", merge.commit).cost

    # The platform grows, merges differ and a machine's speed drifts, so these are taken along the way.
    spread = [touching[len(touching) * (2 * each + 1) // (2 * POINTS)] for each in range(POINTS)]
    timed, colds, baselines = {}, [], []
    with TemporaryDirectory() as cache:
        for merge in history[history.index(touching[0]) :]:
            timed[merge] = check(merge, cache)
            if merge in spread:
                with TemporaryDirectory() as empty:
                    colds.append(check(merge, empty))
                    old, new = (
                        plain_helm(options.clone, each, Path(empty)) for each in (merge.base, merge.commit)
                    )
                baselines.append(old.plus(new))
        # The first only fills the cache.
        _, *warm = map(timed.pop, touching)
        untouched = list(timed.values())
        large = touching[1 + warm.index(sorted(warm)[len(warm) * 9 // 10])]
        formats = {each: check(large, cache, each) for each in ("text", "json", "markdown", "sarif", "html")}

    baseline = typical(baselines)
    rows = {
        "Plain Helm, both sides": baseline,
        "Empty cache": typical(colds),
        f"Median of {len(warm)} merges": typical(warm),
        "90th percentile": Cost(
            *(quantiles(each, n=10, method="inclusive")[-1] for each in zip(*warm, strict=True))
        ),
        **{f"That merge again, as {name}": cost for name, cost in formats.items()},
        "Slowest merge": max(warm),
        **({f"No package touched ({len(untouched)})": typical(untouched)} if untouched else {}),
    }
    for name, cost in rows.items():
        print(f"{name:34}{cost}  {baseline.wall / cost.wall:5.1f} times as fast")
    print(f"Largest process: {largest_process()} MB\n{machine()}")


if __name__ == "__main__":
    main()

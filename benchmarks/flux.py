"""A check of a Flux repository against `flux-local get ks` on both its sides, and whether they find the same.

flux-local downloads remote bases, so it runs without a network here, which takes Linux's `unshare`.
"""

import json
import os
import subprocess
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import Cost, cozybot, machine, now, typical
from bot.flux.kustomize import KUSTOMIZE_VERSION
from bot.flux.specs import kind_and_name
from bot.tools import installed
from rules.model.release import ReleaseKey

KINDS = {"ks": "Kustomization", "hr": "HelmRelease"}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path)
    parser.add_argument("entry", help="the cluster's folder, which flux-local must be told")
    parser.add_argument("tools", type=Path, help="the folder that has flux-local and flux")
    parser.add_argument("--head", default="HEAD", help="the change to check, against its parent")
    options = parser.parse_args()
    folders = options.tools.absolute(), installed("kustomize", KUSTOMIZE_VERSION), os.environ["PATH"]
    environment = {**os.environ, "PATH": os.pathsep.join(map(str, folders))}

    with TemporaryDirectory() as scratch:

        def flux_local(what: str, revision: str) -> tuple[Cost, set[tuple[str, ...]]]:
            work = Path(scratch, "clone")
            if not work.exists():
                subprocess.run(["git", "clone", "-q", "--shared", options.clone, work], check=True)
            subprocess.run(["git", "-C", work, "checkout", "-q", "--detach", revision], check=True)
            command = ["unshare", "-rn", "flux-local", "get", what, "-A", "--path", options.entry]
            start = now()
            done = subprocess.run(command, cwd=work, env=environment, capture_output=True, text=True)
            cost = now() - start
            if done.returncode:
                sys.exit(f"flux-local failed: {done.stderr}")
            return cost, {(KINDS[what], *row.split()[:2]) for row in done.stdout.splitlines()[1:]}

        asked = ["git", "-C", options.clone, "rev-parse", f"{options.head}^", options.head]
        base, head = subprocess.check_output(asked, text=True).split()
        where = "--repo", str(options.clone), "--cache-dir", f"{scratch}/cache", "--offline", "--format=json"
        check = "check", *where, "--base", base, "--head", head
        cold = cozybot(*check).cost
        warm = typical(cozybot(*check).cost for _ in range(5))
        (before, _), (after, theirs) = flux_local("ks", base), flux_local("ks", head)
        theirs |= flux_local("hr", head)[1]
        releases = json.loads(cozybot("render", *where, "--rev", head).output)["releases"]

    both = Cost(before.wall + after.wall, before.cpu + after.cpu)
    print(f"flux-local, both sides  {both}")
    for name, cost in ("cold", cold), ("warm", warm):
        print(
            f"cozybot, {name}           {cost}  {both.wall / cost.wall:.1f}x ({both.cpu / cost.cpu:.1f}x CPU)"
        )
    keys = [ReleaseKey(each["namespace"], each["name"]) for each in releases]
    ours = {(kind_and_name(key)[0], key.namespace, kind_and_name(key)[1]) for key in keys}
    for kind in KINDS.values():
        print(f"Both find {sum(each[0] == kind for each in ours & theirs)} {kind}s")
    print(f"Only cozybot: {sorted(ours - theirs)}\nOnly flux-local: {sorted(theirs - ours)}\n{machine()}")


if __name__ == "__main__":
    main()

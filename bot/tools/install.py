"""`install.py SPEC MARKER` installs a conda-forge package into MARKER's folder, then writes MARKER."""

import asyncio
import sys
from pathlib import Path

from filelock import FileLock
from rattler import VirtualPackage, install, solve


async def _install(spec: str, prefix: Path) -> None:
    records = await solve(["conda-forge"], [spec], virtual_packages=VirtualPackage.detect())
    await install(records, prefix, show_progress=False)


def main(spec: str, marker: Path) -> None:
    marker.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{marker.parent}.lock"):
        if not marker.exists():
            asyncio.run(_install(spec, marker.parent))
            marker.touch()


if __name__ == "__main__":
    try:
        main(sys.argv[1], Path(sys.argv[2]))
    except Exception as error:  # rattler's errors share no base class
        sys.exit(" ".join(str(error).split()))

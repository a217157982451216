"""Pinned programs from conda-forge, installed into the user's cache folder on first use."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from platformdirs import user_cache_path

from bot.errors import CozybotError

INSTALL_SECONDS = 600


def program(name: str, package: str, version: str, *, offline: bool = False) -> Path:
    """The pinned one, unless `COZYBOT_<NAME>` names another."""
    variable = f"COZYBOT_{name.upper()}"
    if named := os.environ.get(variable):
        if not (found := shutil.which(named)):
            raise CozybotError(f"{variable} is {named}, which is not a program.")
        return Path(found).absolute()
    return installed(package, version, offline=offline) / name


def installed(package: str, version: str, *, offline: bool = False) -> Path:
    """The folder that holds the programs of this conda-forge package."""
    prefix = user_cache_path("cozybot") / "tools" / f"{package}-{version}"
    complete = prefix / ".complete"
    if not complete.exists():
        if offline:
            raise CozybotError(f"{package} {version} is not installed yet, and --offline forbids a download.")
        _install(f"{package}=={version}", complete)
    return prefix / "bin"


def _install(spec: str, complete: Path) -> None:
    # py-rattler can abort the interpreter as it exits, so it gets a process of its own,
    # and the marker file tells the outcome rather than the exit status.
    command = [sys.executable, "-P", str(Path(__file__).with_name("install.py")), spec, str(complete)]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=INSTALL_SECONDS)
    except subprocess.TimeoutExpired:
        raise CozybotError(f"Installing {spec} from conda-forge took over {INSTALL_SECONDS} s.") from None
    if not complete.exists():
        reason = done.stderr.strip().rpartition("\n")[2]
        raise CozybotError(f"Could not install {spec} from conda-forge: {reason}")

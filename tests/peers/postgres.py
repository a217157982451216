"""A real PostgreSQL, which listens only on a socket in a folder of its own."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

VERSION = "17.6"


@contextmanager
def postgres() -> Iterator[str]:
    """Gives the URL of an empty database."""
    with TemporaryDirectory(prefix="cozybot-pg-") as folder:
        # PostgreSQL refuses to run as root, and no other user can reach root's cache, so it goes here.
        marker = Path(folder, "programs", ".complete")
        subprocess.run([sys.executable, "-m", "bot.tools.install", f"postgresql=={VERSION}", marker])
        programs = marker.with_name("bin")
        if user := "nobody" if os.geteuid() == 0 else None:
            shutil.chown(folder, user)

        def pg_ctl(*arguments: str) -> None:
            command = [programs / "pg_ctl", "--silent", "--pgdata=data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True)

        pg_ctl("init", "-o", "--username=cozybot --auth=trust --encoding=UTF8 --no-locale --no-sync")
        pg_ctl("start", "--log=log", "-o", f"-F -h '' -k {folder}")
        try:
            yield f"postgresql://cozybot@/postgres?host={folder}"
        finally:
            pg_ctl("stop", "--mode=immediate")

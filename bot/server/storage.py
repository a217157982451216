"""The data folder: its layout, and its bounds."""

import logging
import os
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from threading import Condition
from uuid import uuid4

from filelock import FileLock, Timeout

from bot.errors import CozybotError
from bot.github.model import Repository
from bot.server import metrics

log = logging.getLogger(__name__)

# Left for the database and for scratch files.
SPARE_BYTES = 256 * 2**20


@dataclass(frozen=True)
class Storage:
    root: Path
    # The same after a restart, so that the server resumes its own jobs, and different for every other server.
    executor_id: str
    most_bytes: float
    _users: Counter[int] = field(default_factory=Counter)
    _released: Condition = field(default_factory=Condition)

    @property
    def sqlite_url(self) -> str:
        return f"sqlite:///{self.root / 'jobs.sqlite'}"

    @property
    def scratch(self) -> Path:
        """Emptied at each start, so that a killed server leaves nothing behind."""
        return self.root / "scratch"

    def mirror(self, repository: Repository) -> Path:
        return self._folder(repository.id) / "mirror.git"

    def cache(self, repository: Repository) -> Path:
        return self._folder(repository.id) / "cache"

    def repository_ids(self) -> list[int]:
        return [int(each.name) for each in self.root.glob("repositories/*") if each.name.isdecimal()]

    @contextmanager
    def using(self, repository: Repository) -> Iterator[None]:
        """The repository's folder is not removed during this block."""
        with self._released:
            self._users[repository.id] += 1
        try:
            with suppress(OSError):  # Pruning goes by this time.
                os.utime(self._folder(repository.id))
            yield
        finally:
            with self._released:
                self._users[repository.id] -= 1
                self._released.notify_all()

    def remove(self, repository_id: int, *, wait: bool = True) -> bool:
        """Delete the mirror and the cache once nobody uses them. Without `wait`, only if nobody does now."""
        folder, trash = self._folder(repository_id), self.scratch / uuid4().hex
        with self._released:
            if not self._released.wait_for(lambda: not self._users[repository_id], None if wait else 0):
                return False
            try:
                folder.rename(trash)
            except OSError:  # It is gone already, or the disk is too full even for that.
                _delete(folder)
        _delete(trash)
        return True

    def prune(self) -> None:
        """Remove the repositories that were used longest ago, until the rest fit the limit and the disk."""
        sizes = {each: _size(self._folder(each)) for each in self.repository_ids()}
        for each in sorted(sizes, key=self._last_used):
            if sum(sizes.values()) <= self.most_bytes and shutil.disk_usage(self.root).free >= SPARE_BYTES:
                break
            if self.remove(each, wait=False):
                log.info("removed the mirror and the cache of repository %d: %d bytes", each, sizes.pop(each))
        metrics.DISK_BYTES.set(sum(sizes.values()))

    def _last_used(self, repository_id: int) -> float:
        with suppress(OSError):
            return self._folder(repository_id).stat().st_mtime
        return 0

    def _folder(self, repository_id: int) -> Path:
        # By id, because a name can pass to another repository.
        return self.root / "repositories" / str(repository_id)


@contextmanager
def claim_storage(root: Path, most_bytes: float) -> Iterator[Storage]:
    """Hold the data folder for this process alone: two with one executor id would run jobs twice."""
    with ExitStack() as stack:
        try:
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(FileLock(root / "server.lock", timeout=0))
            storage = Storage(root, _executor_id(root / "executor-id"), most_bytes)
            _delete(storage.scratch)
            storage.scratch.mkdir(exist_ok=True)
        except Timeout:
            raise CozybotError(f"COZYBOT_DATA_DIR: another cozybot server is using {root}.") from None
        except OSError as error:
            raise CozybotError(f"COZYBOT_DATA_DIR: {root} cannot be used: {error.strerror}.") from None
        yield storage


def _executor_id(file: Path) -> str:
    if not file.exists() or not file.read_text():
        file.write_text(uuid4().hex)
    return file.read_text()


def _delete(path: Path) -> None:
    if path.is_file():
        path.unlink()
    shutil.rmtree(path, ignore_errors=True)


def _size(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(FileNotFoundError):
                total += os.lstat(f"{parent}/{name}").st_blocks * 512
    return total

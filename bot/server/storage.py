"""The layout of the data folder."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout

from bot.errors import CozybotError
from bot.github.model import Repository


@dataclass(frozen=True)
class Storage:
    root: Path
    # The same after a restart, so that the server resumes its own jobs, and different for every other server.
    executor_id: str

    @property
    def sqlite_url(self) -> str:
        return f"sqlite:///{self.root / 'jobs.sqlite'}"

    def mirror(self, repository: Repository) -> Path:
        return self._folder(repository) / "mirror.git"

    def cache(self, repository: Repository) -> Path:
        return self._folder(repository) / "cache"

    def _folder(self, repository: Repository) -> Path:
        # By id, because a name can pass to another repository.
        return self.root / "repositories" / str(repository.id)


@contextmanager
def claim_storage(root: Path) -> Iterator[Storage]:
    """Hold the data folder for this process alone: two with one executor id would run jobs twice."""
    with ExitStack() as stack:
        try:
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(FileLock(root / "server.lock", timeout=0))
            executor_id = _executor_id(root / "executor-id")
        except Timeout:
            raise CozybotError(f"COZYBOT_DATA_DIR: another cozybot server is using {root}.") from None
        except OSError as error:
            raise CozybotError(f"COZYBOT_DATA_DIR: {root} cannot be used: {error.strerror}.") from None
        yield Storage(root, executor_id)


def _executor_id(file: Path) -> str:
    if not file.exists() or not file.read_text():
        file.write_text(uuid4().hex)
    return file.read_text()

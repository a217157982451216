"""Results on disk, by the content that they were made from."""

import hashlib
import os
import time
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

import msgspec

import bot
import rules.model
from bot.errors import CozybotError

MOST_BYTES = 2 * 10**9
_PRUNE_EVERY_SECONDS = 3600
T = TypeVar("T")


def digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(parts)).hexdigest()[:40]


def source_digest(sources: Iterable[Path]) -> str:
    return digest(*(path.read_bytes() for path in sorted(sources)))


def _code_version() -> str:
    """The source that entries come from, so that no edit or upgrade can meet a stale one."""
    package, model = Path(bot.__file__).parent, Path(rules.model.__file__).parent
    sources = [*package.glob("render/*.py"), package / "git/tree.py", package / "yaml11.py"]
    sources += [model / f"{name}.py" for name in ("api", "location", "manifest", "release", "secrets")]
    return source_digest(sources)


class Cache:
    """Safe for threads and processes. A damaged entry is a missing one."""

    def __init__(self, folder: Path, helm: str) -> None:
        self._folder = folder / digest(_code_version(), helm)[:16]
        self._memory: dict[str, Any] = {}
        try:
            self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        except OSError as error:
            raise CozybotError(f"Cannot use {folder} as the cache: {error.strerror}.") from None

    def get(self, key: str, kind: type[T]) -> T | None:
        if key not in self._memory:
            try:
                stored = memoryview(_used(f"{self._folder}/{key}"))
            except OSError:
                return None
            if stored[:4] != _checksum(stored[4:]):
                return None
            self._memory[key] = msgspec.msgpack.decode(stored[4:], type=kind)
        value: T = self._memory[key]
        return value

    def remember(self, key: str, value: object) -> None:
        """For this run only."""
        self._memory[key] = value

    def put(self, key: str, value: object) -> None:
        """A full disk costs the next run its time, and this one nothing."""
        self.remember(key, value)
        data = msgspec.msgpack.encode(value)
        partial = self._folder / f"{key}.{uuid4().hex}"
        try:
            partial.write_bytes(_checksum(data) + data)
            partial.replace(self._folder / key)
        except OSError:
            partial.unlink(missing_ok=True)

    def prune(self) -> None:
        """Drop the entries that were used longest ago, of any version, down to the limit."""
        marker = self._folder.parent / "pruned"
        with suppress(OSError):
            if marker.exists() and time.time() - marker.stat().st_mtime < _PRUNE_EVERY_SECONDS:
                return
            marker.touch()
            # Only what has the shape of an entry, since the user chose the folder.
            paths = self._folder.parent.glob(f"{'[0-9a-f]' * 16}/{'[0-9a-f]' * 40}*")
            room = MOST_BYTES
            for status, path in sorted(
                ((path.stat(), path) for path in paths), key=lambda each: -each[0].st_mtime
            ):
                room -= max(status.st_size, 4096)
                if room < 0:
                    path.unlink()


def _used(path: str) -> bytes:
    """Reads an entry and notes that for pruning. A check reads thousands, and a Path takes thrice as long."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        status = os.fstat(descriptor)
        if time.time() - status.st_mtime > _PRUNE_EVERY_SECONDS:
            os.utime(descriptor)
        return os.read(descriptor, status.st_size)
    finally:
        os.close(descriptor)


def _checksum(data: bytes | memoryview) -> bytes:
    return zlib.crc32(data).to_bytes(4)

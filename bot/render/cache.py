"""Results on disk, by the content that they were made from."""

import hashlib
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, TypeVar

import msgspec

import bot
import rules.model
from bot.errors import CozybotError

T = TypeVar("T")


def digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(parts)).hexdigest()[:40]


def _code_version() -> str:
    """The source that entries come from, so that no edit or upgrade can meet a stale one."""
    package, model = Path(bot.__file__).parent, Path(rules.model.__file__).parent
    sources = [*package.glob("render/*.py"), package / "git/tree.py", package / "yaml11.py"]
    sources += [model / f"{name}.py" for name in ("api", "location", "manifest", "release")]
    return digest(*(path.read_bytes() for path in sorted(sources)))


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
                self._memory[key] = msgspec.msgpack.decode((self._folder / key).read_bytes(), type=kind)
            except (OSError, msgspec.DecodeError, UnicodeDecodeError):
                return None
        value: T = self._memory[key]
        return value

    def remember(self, key: str, value: object) -> None:
        """For this run only."""
        self._memory[key] = value

    def put(self, key: str, value: object) -> None:
        self.remember(key, value)
        try:
            with NamedTemporaryFile(dir=self._folder, delete=False) as partial:
                partial.write(msgspec.msgpack.encode(value))
            Path(partial.name).replace(self._folder / key)
        except OSError as error:
            raise CozybotError(
                f"Cannot write to the cache in {self._folder.parent}: {error.strerror}."
            ) from None

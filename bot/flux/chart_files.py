"""A commit's files with the downloaded charts beside them, for the renderer to read as one tree."""

from collections.abc import Sequence
from functools import cache
from typing import cast

from bot.git.tree import Tree
from bot.render.bundle import Bundle
from bot.render.cache import Cache
from rules.model.release import Chart

# No path in git starts with a slash.
DOWNLOADED = "/downloaded/"


class ChartFiles:
    """`DOWNLOADED + key` is the folder of the chart whose archive the cache has under that key."""

    def __init__(self, tree: Tree, archives: Cache) -> None:
        self._tree, self._archives = tree, archives
        self._unpacked = cache(self._unpack)

    def fingerprint(self, path: str) -> str:
        return path if path.startswith(DOWNLOADED) else self._tree.fingerprint(path)

    def is_file(self, path: str) -> bool:
        return path in self._unpacked(_key(path)) if path.startswith(DOWNLOADED) else self._tree.is_file(path)

    def walk(self, folder: str) -> dict[str, str]:
        if not folder.startswith(DOWNLOADED):
            return self._tree.walk(folder)
        return {path.removeprefix(f"{folder}/"): path for path in self._unpacked(_key(folder))}

    def read_all(self, paths: Sequence[str]) -> list[bytes]:
        own = [path for path in paths if not path.startswith(DOWNLOADED)]
        read = dict(zip(own, self._tree.read_all(own), strict=True)) if own else {}
        return [read[path] if path in read else self._unpacked(_key(path))[path] for path in paths]

    def _unpack(self, key: str) -> dict[str, bytes]:
        """As a vendored subchart is, and so with the same limits."""
        bundle = Bundle(cast(Tree, _Vendored(self._archives.get(key, bytes) or b"")), Chart(""))
        return {
            f"{DOWNLOADED}{key}/{name.split('/', 2)[2]}": file.data for name, file in bundle.files.items()
        }


class _Vendored:
    """A chart that has nothing but one archive."""

    def __init__(self, archive: bytes) -> None:
        self._archive = archive

    def walk(self, folder: str) -> dict[str, str]:
        return {"charts/chart.tgz": DOWNLOADED}

    def read_all(self, paths: Sequence[str]) -> list[bytes]:
        return [self._archive]


def _key(path: str) -> str:
    return path.removeprefix(DOWNLOADED).partition("/")[0]

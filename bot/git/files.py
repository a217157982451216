"""A tree as the rules' `Files`."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache, reduce
from typing import Any

from bot.errors import LimitError
from bot.git.tree import Tree
from bot.yaml11 import YamlError, load_values, merge


class TreeFiles:
    """What is past a limit reads as missing. The chart that has it reports the limit."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._texts: dict[str, str] = {}
        self._values = cache(self._parse)

    def texts(self, paths: Iterable[str]) -> dict[str, str]:
        existing = [path for path in paths if self._tree.is_file(path)]
        if unread := [path for path in existing if path not in self._texts]:
            with suppress(LimitError):
                for path, data in zip(unread, self._tree.read_all(unread), strict=True):
                    self._texts[path] = data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
        return {path: self._texts[path] for path in existing if path in self._texts}

    def values(self, *paths: str) -> dict[str, Any]:
        return reduce(merge, map(self._values, self.texts(paths)), {})

    def below(self, folder: str) -> dict[str, str]:
        with suppress(LimitError):
            return self._tree.walk(folder)
        return {}

    def _parse(self, path: str) -> dict[str, Any]:
        with suppress(YamlError):
            return load_values(self._texts[path])
        return {}

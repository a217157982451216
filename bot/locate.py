"""Gives a location its file and line."""

import posixpath
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from bot.errors import LimitError
from bot.git.tree import Tree
from bot.pointers import template_line, yaml_line
from rules.model.location import Location

# Each finding has its file read again. Past this much processor time, the rest point at line 1.
MOST_SECONDS = 10


class Locator:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._deadline = time.thread_time() + MOST_SECONDS
        self._read = cache(tree.read)
        self._data_files = cache(self._read_data_files)

    def locate(self, location: Location | None) -> Location | None:
        if location is None or location.line or not self._tree.is_file(location.path):
            return location
        if time.thread_time() < self._deadline:
            # The chart that is past a limit reports that itself.
            with suppress(LimitError):
                return self._search(location)
        return Location(location.path, line=1)

    def _search(self, location: Location) -> Location:
        source = self._read(location.path)
        for path, text in self._candidates(location, source):
            if (location.pointer or location.subject) and (
                line := yaml_line(text, location.pointer, location.subject)
            ):
                return Location(path, line=line)
        return Location(location.path, line=template_line(source, location.pointer, location.subject) or 1)

    def _candidates(self, location: Location, source: bytes) -> Iterator[tuple[str, bytes]]:
        """The file itself, and the chart's other files where a template only prints those."""
        yield location.path, source
        if location.subject and b".Files" in source and "/templates/" in location.path:
            named = re.compile(rb"name: *[\"']?%s[\"']?\s" % re.escape(location.subject[1].encode()))
            chart = location.path.rpartition("/templates/")[0]
            yield from ((path, text) for path, text in self._data_files(chart).items() if named.search(text))

    def _read_data_files(self, chart: str) -> dict[str, bytes]:
        paths = [
            real
            for inside, real in self._tree.walk(chart).items()
            if posixpath.splitext(inside)[1] in (".yaml", ".yml")
            and not inside.startswith(("templates/", "charts/"))
        ]
        return dict(zip(paths, self._tree.read_all(paths), strict=True))

"""What a change edits, for deciding which options are worth trying."""

import re
from collections.abc import Iterable, Iterator, Set
from functools import cache, cached_property

from bot.git.tree import within
from bot.layouts.layout import Layout

EVERYTHING = "."
_CHART_TEXT = (".yaml", ".yml", ".tpl", ".json", ".txt")


def names(name: str, text: str) -> bool:
    return name in text and re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text) is not None


def _folders(path: str) -> Iterator[str]:
    return (path[: found.start()] for found in re.finditer("/", path))


class Edits:
    def __init__(self, paths: Set[str], old: Layout, new: Layout) -> None:
        self._paths = paths
        self._layouts = old, new
        self._with_folders = {folder for path in paths for folder in _folders(path)} | paths
        self.files, self.lines = cache(self._files), cache(self._lines)

    def touch(self, inputs: Iterable[str]) -> bool:
        """Whether any changed path is in these files and folders, or behind a link in them."""
        trees = [layout.tree for layout in self._layouts]
        reached = {real for each in inputs for tree in trees for real in (each, *tree.reach(each))}
        # What was a folder above an input may now be a changed link.
        above = (folder for real in reached for folder in _folders(real))
        return EVERYTHING in reached or not (
            self._with_folders.isdisjoint(reached) and self._paths.isdisjoint(above)
        )

    def before(self, path: str) -> str | None:
        """The old text of a changed file."""
        return self._versions[path][0] if path in self._versions else None

    def _files(self, folder: str) -> dict[str, str]:
        """Each changed file below the folder, with the text of both its versions."""
        return {path: f"{old}\n{new}" for path, (old, new) in self._versions.items() if within(path, folder)}

    def _lines(self, folder: str) -> str:
        """The lines that only one version of those files has."""
        versions = (self._versions[path] for path in self.files(folder))
        return "\n".join(line for old, new in versions for line in {*old.splitlines()} ^ {*new.splitlines()})

    @cached_property
    def _versions(self) -> dict[str, tuple[str, str]]:
        folder = self._layouts[1].profile.packages_folder, self._layouts[1].profile.root_chart
        paths = sorted(
            path
            for path in self._paths
            if path.endswith(_CHART_TEXT) and any(within(path, each) for each in folder)
            if "/templates/" in path or not re.search(r"/(tests|images|examples|crds)/", path)
        )
        old, new = (layout.files.texts(paths) for layout in self._layouts)
        return {path: (old.get(path, ""), new.get(path, "")) for path in paths}

"""What a change edits, for deciding which options are worth trying."""

import re
from collections.abc import Callable, Iterable, Set
from functools import cache, cached_property

from bot.git.tree import within
from bot.layouts.layout import Layout
from rules.model.release import Chart

EVERYTHING = "."
_CHART_TEXT = (".yaml", ".yml", ".tpl", ".json", ".txt")


def names(name: str, text: str) -> bool:
    return name in text and re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text) is not None


class Edits:
    def __init__(self, paths: Set[str], old: Layout, new: Layout) -> None:
        self._paths = paths
        self._layouts = old, new
        self._differs = cache(
            lambda path: path == EVERYTHING or old.tree.fingerprint(path) != new.tree.fingerprint(path)
        )
        self.touch_chart: Callable[[Chart], bool] = cache(lambda chart: self.touch(chart.inputs))
        self.files, self.lines = cache(self._files), cache(self._lines)

    def touch(self, inputs: Iterable[str]) -> bool:
        """Whether any of these files and folders differs, or anything behind a link in them."""
        return any(map(self._differs, inputs))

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

"""What every layout must be able to say."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence, Set
from difflib import get_close_matches
from typing import Any, NamedTuple

from msgspec.structs import replace

from bot.git.files import TreeFiles
from bot.git.tree import Tree
from bot.layouts.setup import Declared, Setup
from bot.layouts.site import Site
from bot.layouts.turns import R, T, in_turns
from bot.render.cache import Cache
from bot.render.renderer import Renderer
from bot.yaml11 import merge
from rules.model.preset import Preset
from rules.model.profile import Profile
from rules.model.release import Chart, Render
from rules.words import quote

_PRESET_FILE = re.compile(r"values-(.+)\.yaml")


class OptionalPackage(NamedTuple):
    name: str
    depends_on: frozenset[str]
    # The files of its charts, and of the charts that it depends on.
    inputs: tuple[str, ...]


class Layout(ABC):
    # Whether an install depends on nothing but the root chart, the packages and the profile.
    is_repeatable = True

    def __init__(self, tree: Tree, profile: Profile) -> None:
        self.tree = tree
        self.profile = profile
        self.files = TreeFiles(tree)

    def setups(self) -> list[Setup]:
        """One for each preset: the repository's own, and those that the configuration adds."""
        return self._resolved()[0]

    def lost_presets(self) -> dict[str, str]:
        """Why each extra preset is left out: its `from` is misspelt, or this commit lacks that preset."""
        return self._resolved()[1] if self.profile.review.presets else {}

    def _resolved(self) -> tuple[list[Setup], dict[str, str]]:
        setups, lost = {setup.preset: setup for setup in self.own_setups()}, {}
        for name, extra in self.profile.review.presets.items():
            start = setups.get(extra.start) if extra.start else Setup(name, Chart(self.profile.root_chart))
            if start:
                setups[name] = replace(start, preset=name, values=merge(start.values, extra.values))
            else:
                nearest = get_close_matches(extra.start, setups, n=1, cutoff=0)
                hint = "".join(f" Did you mean {quote(each)}?" for each in nearest)
                lost[name] = f"there is no preset {quote(extra.start)} to start from.{hint}"
        return list(setups.values()), lost

    def own_setups(self) -> list[Setup]:
        """One for each `values-NAME.yaml` of the root chart."""
        root = self.profile.root_chart
        defaults = (f"{root}/values.yaml",) if self.tree.is_file(f"{root}/values.yaml") else ()
        return [
            Setup(found[1], Chart(root, values_files=(*defaults, f"{root}/{name}")))
            for name in sorted(self.tree.names(root), key=lambda name: name.removesuffix(".yaml"))
            if (found := _PRESET_FILE.fullmatch(name))
        ] or [Setup("default", Chart(root))]

    def each(self, install: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """Install several presets or sides."""
        return in_turns(install, items)

    def site(self, renderer: Renderer, given: Render) -> Site:
        return Site(self.tree, self.profile, renderer, given)

    def root_values(self, setup: Setup) -> dict[str, Any]:
        return merge(self.files.values(*setup.chart.defaults), setup.values)

    @abstractmethod
    def declared(self, root: Render, cache: Cache) -> Declared: ...

    def switched_on(self, setup: Setup, name: str) -> Setup:
        """The setup with one optional package enabled."""
        return setup

    def optional(self, setup: Setup, preset: Preset, installed: Set[str]) -> Iterator[OptionalPackage]:
        """Each package that the preset leaves out, unless it is `installed` by any."""
        return iter(())

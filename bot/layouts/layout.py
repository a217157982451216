"""What every layout must be able to say."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from bot.git.tree import Tree
from bot.yaml11 import YamlError, load_values, merge
from rules.model.manifest import Manifest
from rules.model.package import Malformed, Package, Source
from rules.model.profile import Profile
from rules.model.release import Chart, Plan, ReleaseKey, Render


@dataclass(frozen=True)
class Setup:
    """What an administrator supplies in order to install a preset."""

    preset: str
    chart: Chart
    values: dict[str, Any] = field(default_factory=dict)
    objects: tuple[dict[str, Any], ...] = ()
    # Set where one option is flipped.
    option: str | None = None
    # Values for single releases, which is how an option of their charts is flipped.
    overrides: dict[ReleaseKey, dict[str, Any]] = field(default_factory=dict)


@dataclass(frozen=True)
class Declared:
    """What the root chart's output asks for, besides any HelmReleases in it."""

    # Finds the chart that the `spec` of a HelmRelease or of an application's release names.
    chart_for: Callable[[dict[str, Any]], Chart | None] = lambda _: None
    packages: dict[str, Package] = field(default_factory=dict)
    sources: dict[str, Source] = field(default_factory=dict)
    plans: tuple[Plan, ...] = ()
    # Objects that the operator creates.
    provided: tuple[Manifest, ...] = ()
    malformed: tuple[Malformed, ...] = ()


class Layout(ABC):
    def __init__(self, tree: Tree, profile: Profile) -> None:
        self.tree = tree
        self.profile = profile
        self._values: dict[tuple[str, ...], dict[str, Any]] = {}

    def values(self, chart: Chart) -> dict[str, Any]:
        """A chart's defaults. Empty where they are unreadable, which its render reports."""
        paths = [
            path for path in chart.values_files or [f"{chart.path}/values.yaml"] if self.tree.is_file(path)
        ]
        key = tuple(paths)
        if key not in self._values:
            try:
                self._values[key] = reduce(merge, map(load_values, self.tree.read_all(paths)), {})
            except YamlError:
                self._values[key] = {}
        return self._values[key]

    @abstractmethod
    def setups(self) -> list[Setup]:
        """One for each preset."""

    @abstractmethod
    def declared(self, root: Render) -> Declared: ...

    @abstractmethod
    def switched_on(self, setup: Setup, name: str) -> Setup:
        """The setup with one optional package enabled."""

    @abstractmethod
    def optional(self, setup: Setup, root: Render) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Each package that the preset leaves out, with the paths that bear on it."""

"""What every layout must be able to say."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from bot.git.files import TreeFiles
from bot.git.tree import Tree
from bot.yaml11 import merge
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


class OptionalPackage(NamedTuple):
    name: str
    depends_on: frozenset[str]
    # The files of its charts, and of the charts that it depends on.
    inputs: tuple[str, ...]


class Layout(ABC):
    def __init__(self, tree: Tree, profile: Profile) -> None:
        self.tree = tree
        self.profile = profile
        self.files = TreeFiles(tree)

    def setups(self) -> list[Setup]:
        """One for each preset: the repository's own, and those that the configuration adds."""
        setups = {setup.preset: setup for setup in self.own_setups()}
        for name, extra in self.profile.review.presets.items():
            start = setups.get(extra.start) if extra.start else Setup(name, Chart(self.profile.root_chart))
            # A commit may lack the preset that an extra one starts from, as a release branch can.
            if start:
                setups[name] = replace(start, preset=name, values=merge(start.values, extra.values))
        return list(setups.values())

    @abstractmethod
    def own_setups(self) -> list[Setup]: ...

    def root_values(self, setup: Setup) -> dict[str, Any]:
        return merge(self.files.values(*setup.chart.defaults), setup.values)

    @abstractmethod
    def declared(self, root: Render) -> Declared: ...

    @abstractmethod
    def switched_on(self, setup: Setup, name: str) -> Setup:
        """The setup with one optional package enabled."""

    @abstractmethod
    def optional(self, setup: Setup, root: Render) -> Iterator[OptionalPackage]:
        """Each package that the preset leaves out."""

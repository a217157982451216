"""The layout in which the root chart emits Packages, and an operator makes releases of them."""

from collections.abc import Iterator, Set

from msgspec.structs import replace

from bot.git.tree import Tree
from bot.layouts.layout import Layout, OptionalPackage
from bot.layouts.operator import Operator
from bot.layouts.setup import Declared, Setup
from bot.layouts.sources import SourceReader, artifact_name
from bot.layouts.specs import MalformedError
from bot.render.cache import Cache
from bot.yaml11 import merge, nested
from rules.model.manifest import dig, text
from rules.model.package import Source
from rules.model.preset import Preset, enabling
from rules.model.profile import Profile
from rules.model.release import Chart, Render

GROUP = "cozystack.io"


class PackagesLayout(Layout):
    def __init__(self, tree: Tree, profile: Profile, base: Layout | None = None) -> None:
        """`base` is the other side of a change, which has mostly read the same."""
        super().__init__(tree, profile)
        other = base if isinstance(base, PackagesLayout) else None
        self._reader: SourceReader = SourceReader(
            tree, profile.packages_folder, other._reader if other else None
        )
        self._operator: Operator = other._operator if other else Operator(profile)
        self._declared: dict[Render, Declared] = {}
        self._declared_at_base = other._declared if other else {}

    def declared(self, root: Render, cache: Cache) -> Declared:
        if root not in self._declared:
            known = self._declared_at_base.get(root)
            holds = known and all(map(self._reader.agrees_with, known.sources.values()))
            self._declared[root] = known if known and holds else self._declare(root, cache)
        return self._declared[root]

    def _declare(self, root: Render, cache: Cache) -> Declared:
        sources, malformed = self._reader.read_all(root.of_kind(GROUP, "PackageSource"), cache)
        resolved = {}
        for manifest in root.of_kind(GROUP, "Package"):
            try:
                resolved[manifest.name] = self._operator.resolve(manifest, sources.get(manifest.name))
            except MalformedError as error:
                malformed.append(error.malformed)
        packages = {name: each.package for name, each in resolved.items()}
        plans = [plan for each in resolved.values() for plan in self._operator.plans(each, packages)]
        artifacts = {
            artifact_name(source.name, variant.name, component.name): component.chart
            for source in sources.values()
            for variant in source.variants.values()
            for component in variant.components.values()
        }
        return Declared(
            chart_for=lambda spec: artifacts.get(text(spec, "chartRef", "name")),
            packages=packages,
            sources=sources,
            plans=tuple(plans),
            provided=Render(tuple(self._operator.provided(root, {plan.key.namespace for plan in plans}))),
            malformed=tuple(malformed),
        )

    def switched_on(self, setup: Setup, name: str) -> Setup:
        key = self.profile.options.enable_key
        enabled = dig(self.root_values(setup), *key.split("."))
        listed = [*enabled, name] if isinstance(enabled, list) else [name]
        return replace(setup, values=merge(setup.values, nested(key, listed)), option=enabling(name))

    def optional(self, setup: Setup, preset: Preset, installed: Set[str]) -> Iterator[OptionalPackage]:
        sources = preset.sources
        for name, source in sources.items():
            if name not in installed and self.profile.options.enable_key:
                needed = {each for variant in source.variants.values() for each in variant.depends_on}
                near = [source, *(sources[each] for each in sorted(needed) if each in sources)]
                inputs = tuple(path for each in near for chart in _charts(each) for path in chart.inputs)
                yield OptionalPackage(name, frozenset(needed), inputs)


def _charts(source: Source) -> Iterator[Chart]:
    return (each.chart for variant in source.variants.values() for each in variant.components.values())

"""The layout in which the root chart emits Packages, and an operator makes releases of them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from bot.git.tree import Tree
from bot.layouts.layout import Layout, OptionalPackage
from bot.layouts.setup import Declared, Setup
from bot.layouts.sources import SourceReader, artifact_name
from bot.layouts.specs import MalformedError, Spec, read_spec
from bot.render.manifests import manifest as make_manifest
from bot.yaml11 import merge, nested
from rules.model.manifest import Manifest, dig, text
from rules.model.package import Component, Malformed, Package, Source
from rules.model.preset import Preset, enabling
from rules.model.profile import Profile
from rules.model.release import Chart, Dependency, Plan, Render, Role, ValuesReference

GROUP = "cozystack.io"
# The operator labels every other namespace as the system's, and copies the cluster's values there.
_TENANT_PREFIX = "tenant-"
_SYSTEM_LABEL = "cozystack.io/system"


class OverrideSpec(Spec):
    enabled: bool = True
    values: dict[str, Any] = {}


class PackageSpec(Spec):
    variant: str = ""
    ignore_dependencies: tuple[str, ...] = ()
    components: dict[str, OverrideSpec] = {}


class PackagesLayout(Layout):
    def __init__(self, tree: Tree, profile: Profile, base: Layout | None = None) -> None:
        """`base` is the other side of a change, which has mostly read the same."""
        super().__init__(tree, profile)
        self._reader = SourceReader(tree, profile.packages_folder)
        self._sources: dict[tuple[bytes, str], Source] = {}
        self._declared: dict[Render, Declared] = {}
        self._base = base if isinstance(base, PackagesLayout) else self

    def declared(self, root: Render) -> Declared:
        if root not in self._declared:
            known = self._base._declared.get(root)
            holds = known and all(map(self._reader.agrees_with, known.sources.values()))
            self._declared[root] = known if known and holds else self._declare(root)
        return self._declared[root]

    def _declare(self, root: Render) -> Declared:
        sources, specs, malformed = self._read(root)
        packages = {name: _package(*spec, sources.get(name)) for name, spec in specs.items()}
        plans = [
            self._plan(package, component, specs[name][1], packages, sources[name])
            for name, package in packages.items()
            for component in (package.variant.components.values() if package.variant else ())
            if component.release and component.name not in package.disabled
        ]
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
            provided=tuple(self._provided(root, {plan.key.namespace for plan in plans})),
            malformed=tuple(malformed),
        )

    def switched_on(self, setup: Setup, name: str) -> Setup:
        key = self.profile.options.enable_key
        enabled = dig(self.root_values(setup), *key.split("."))
        listed = [*enabled, name] if isinstance(enabled, list) else [name]
        return replace(setup, values=merge(setup.values, nested(key, listed)), option=enabling(name))

    def optional(self, setup: Setup, preset: Preset) -> Iterator[OptionalPackage]:
        sources = preset.sources
        for name, source in sources.items():
            if name not in preset.packages and self.profile.options.enable_key:
                needed = {each for variant in source.variants.values() for each in variant.depends_on}
                near = [source, *(sources[each] for each in sorted(needed) if each in sources)]
                inputs = tuple(path for each in near for chart in _charts(each) for path in chart.inputs)
                yield OptionalPackage(name, frozenset(needed), inputs)

    def _read(
        self, root: Render
    ) -> tuple[dict[str, Source], dict[str, tuple[Manifest, PackageSpec]], list[Malformed]]:
        sources, specs, malformed = {}, {}, []
        for manifest in root.of_kind(GROUP, "PackageSource") + root.of_kind(GROUP, "Package"):
            try:
                if manifest.kind == "Package":
                    specs[manifest.name] = manifest, read_spec(manifest, PackageSpec)
                else:
                    sources[manifest.name] = self._source(manifest)
            except MalformedError as error:
                malformed.append(error.malformed)
        return sources, specs, malformed

    def _source(self, manifest: Manifest) -> Source:
        key = manifest.stored, manifest.template
        if key not in self._sources:
            known = self._base._sources.get(key)
            holds = known and self._reader.agrees_with(known)
            self._sources[key] = known if known and holds else self._reader.read(manifest)
        return self._sources[key]

    def _plan(
        self,
        package: Package,
        component: Component,
        spec: PackageSpec,
        packages: dict[str, Package],
        source: Source,
    ) -> Plan:
        assert component.release is not None
        depends_on = [
            Dependency(sibling.release, component.location.at("install", "dependsOn", name))
            for name in component.depends_on
            if (sibling := source.variants[package.variant_name].components.get(name)) and sibling.release
        ]
        depends_on += [
            Dependency(release, location, name)
            for name, location in package.depends_on.items()
            for release in (packages[name].releases if name in packages else ())
        ]
        secret = ValuesReference("Secret", self.profile.cluster_values_secret)
        return Plan(
            key=component.release,
            target=component.release,
            role=Role.INSTALLED,
            chart=component.chart,
            location=component.location,
            values=spec.components[component.name].values if component.name in spec.components else {},
            values_from=(secret,) if source.takes_cluster_values and secret.name else (),
            depends_on=tuple(depends_on),
            package=package.name,
            upgrades_crds=component.upgrades_crds,
        )

    def _provided(self, root: Render, namespaces: set[str]) -> Iterator[Manifest]:
        secrets = [
            each for each in root.of_kind("", "Secret") if each.name == self.profile.cluster_values_secret
        ]
        for namespace in sorted(namespaces):
            is_system = not namespace.startswith(_TENANT_PREFIX)
            yield _namespace(namespace, is_system)
            if secrets and is_system:
                yield replace(secrets[0], namespace=namespace)


@lru_cache(maxsize=1024)
def _namespace(name: str, is_system: bool) -> Manifest:
    metadata = {"name": name, "labels": {_SYSTEM_LABEL: "true"} if is_system else {}}
    return make_manifest({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata}, "")


def _package(manifest: Manifest, spec: PackageSpec, source: Source | None) -> Package:
    variant_name = spec.variant or "default"
    variant = source.variants.get(variant_name) if source else None
    awaited = [name for name in variant.depends_on if name not in spec.ignore_dependencies] if variant else []
    return Package(
        name=manifest.name,
        variant_name=variant_name,
        variant=variant,
        depends_on={name: variant.location.at("dependsOn", name) for name in awaited if variant},
        overridden=frozenset(name for name, override in spec.components.items() if override.values),
        disabled=frozenset(name for name, override in spec.components.items() if not override.enabled),
        location=manifest.at(),
    )


def _charts(source: Source) -> Iterator[Chart]:
    return (each.chart for variant in source.variants.values() for each in variant.components.values())

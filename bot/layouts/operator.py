"""What Cozystack's operator makes of Packages. Presets, options and sides share most of it."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from bot.layouts.specs import Spec, read_spec
from bot.render.manifests import manifest as make_manifest
from rules.model.manifest import Manifest
from rules.model.package import Component, Package, Source
from rules.model.profile import Profile
from rules.model.release import Dependency, Plan, Render, Role, ValuesReference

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


class Resolved(NamedTuple):
    package: Package
    overrides: dict[str, OverrideSpec]
    source: Source | None


class Operator:
    """It holds on to all that it has resolved, so that their ids stay theirs."""

    def __init__(self, profile: Profile) -> None:
        self._secret = profile.cluster_values_secret
        self._resolved: dict[tuple[bytes, str, int], Resolved] = {}
        self._plans: dict[tuple[int, ...], list[Plan]] = {}

    def resolve(self, manifest: Manifest, source: Source | None) -> Resolved:
        """Raises MalformedError."""
        key = manifest.stored, manifest.template, id(source)
        if key not in self._resolved:
            spec = read_spec(manifest, PackageSpec)
            self._resolved[key] = Resolved(_package(manifest, spec, source), spec.components, source)
        return self._resolved[key]

    def plans(self, resolved: Resolved, packages: Mapping[str, Package]) -> list[Plan]:
        package = resolved.package
        key = id(package), *map(id, map(packages.get, package.depends_on))
        if key not in self._plans:
            awaited = [
                Dependency(release, location, name)
                for name, location in package.depends_on.items()
                for release in (packages[name].releases if name in packages else ())
            ]
            self._plans[key] = [
                self._plan(resolved, component, awaited)
                for component in (package.variant.components.values() if package.variant else ())
                if component.release and component.name not in package.disabled
            ]
        return self._plans[key]

    def provided(self, root: Render, namespaces: set[str]) -> Iterator[Manifest]:
        secrets = root.matching("", "Secret", "", self._secret) if self._secret else ()
        for namespace in sorted(namespaces):
            is_system = not namespace.startswith(_TENANT_PREFIX)
            yield _namespace(namespace, is_system)
            if secrets and is_system:
                yield replace(secrets[0], namespace=namespace)

    def _plan(self, resolved: Resolved, component: Component, awaited: list[Dependency]) -> Plan:
        package, overrides, source = resolved
        assert package.variant
        assert source
        assert component.release
        siblings = [
            Dependency(sibling.release, component.location.at("install", "dependsOn", name))
            for name in component.depends_on
            if (sibling := package.variant.components.get(name)) and sibling.release
        ]
        takes_secret = source.takes_cluster_values and self._secret
        return Plan(
            key=component.release,
            target=component.release,
            role=Role.INSTALLED,
            chart=component.chart,
            location=component.location,
            values=overrides[component.name].values if component.name in overrides else {},
            values_from=(ValuesReference("Secret", self._secret),) if takes_secret else (),
            depends_on=(*siblings, *awaited),
            package=package.name,
            upgrades_crds=component.upgrades_crds,
        )


@lru_cache(maxsize=5000)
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

"""Reads a PackageSource into the model."""

import posixpath
from collections.abc import Sequence

from msgspec import Struct, field

from bot.git.tree import Tree, within
from bot.layouts.keys import entry_key
from bot.layouts.specs import MalformedError, Spec, read_spec
from bot.render.cache import Cache
from rules.model.location import Location
from rules.model.manifest import Manifest
from rules.model.package import Component, Malformed, MissingPath, Source, Variant
from rules.model.release import Chart, ReleaseKey

_SKIP_CLUSTER_VALUES = "operator.cozystack.io/skip-cozystack-values"


class InstallSpec(Spec):
    namespace: str
    release_name: str = ""
    depends_on: tuple[str, ...] = ()
    upgrade_crds: str = field(default="", name="upgradeCRDs")


class ComponentSpec(Spec):
    name: str
    path: str
    install: InstallSpec | None = None
    libraries: tuple[str, ...] = ()
    values_files: tuple[str, ...] = ()


class LibrarySpec(Struct):
    path: str
    name: str = ""


class VariantSpec(Spec):
    name: str
    depends_on: tuple[str, ...] = ()
    libraries: tuple[LibrarySpec, ...] = ()
    components: tuple[ComponentSpec, ...] = ()


class SourceSpec(Spec):
    variants: tuple[VariantSpec, ...] = ()


def artifact_name(source: str, variant: str, component: str) -> str:
    return f"{source}-{variant}-{component}".replace(".", "-")


class SourceReader:
    def __init__(self, tree: Tree, packages_folder: str, base: "SourceReader | None" = None) -> None:
        self._tree = tree
        self._folder = packages_folder
        # By their text. They may have been read at another commit.
        self._known: dict[tuple[bytes, str], Source] = base._known if base else {}
        # Each with the source itself, so that its id stays its own.
        self._agreed: dict[int, tuple[bool, Source]] = {}

    def read_all(
        self, manifests: Sequence[Manifest], cache: Cache
    ) -> tuple[dict[str, Source], list[Malformed]]:
        texts = [(each.stored, each.template) for each in manifests]
        stored = cache.get(key := entry_key("sources", self._folder, texts), list[Source])
        for text, source in zip(texts, stored or (), strict=False):
            self._known.setdefault(text, source)
        sources, malformed = [], []
        for text, manifest in zip(texts, manifests, strict=True):
            known = self._known.get(text)
            try:
                sources.append(known if known and self.agrees_with(known) else self._read(manifest))
                self._known[text] = sources[-1]
            except MalformedError as error:
                malformed.append(error.malformed)
        if not (stored or malformed):
            cache.put(key, sources)
        return {each.name: each for each in sources}, malformed

    def _read(self, manifest: Manifest) -> Source:
        # Of two variants with one name, the operator takes the first.
        variants: dict[str, Variant] = {}
        for spec in read_spec(manifest, SourceSpec).variants:
            variants.setdefault(spec.name, self._variant(spec, manifest.at("spec", "variants", spec.name)))
        skips = manifest.get("metadata", "annotations", _SKIP_CLUSTER_VALUES) == "true"
        return Source(manifest.name, variants, not skips, manifest.at())

    def agrees_with(self, source: Source) -> bool:
        """Whether a source that was read at another commit lacks the same files at this one."""
        if id(source) not in self._agreed:
            variants = source.variants.values()
            agrees = all(
                each.missing_paths == self._missing(each.components, each.location) for each in variants
            )
            self._agreed[id(source)] = agrees, source
        return self._agreed[id(source)][0]

    def _variant(self, spec: VariantSpec, location: Location) -> Variant:
        libraries = {
            each.name or each.path.rpartition("/")[2]: self._path(each.path) for each in spec.libraries
        }
        components = {
            each.name: self._component(each, libraries, location.at("components", each.name))
            for each in spec.components
        }
        missing = self._missing(components, location)
        return Variant(spec.name, spec.depends_on, frozenset(libraries), components, missing, location)

    def _component(self, spec: ComponentSpec, libraries: dict[str, str], location: Location) -> Component:
        install = spec.install
        return Component(
            name=spec.name,
            chart=Chart(
                self._path(spec.path),
                tuple((name, libraries[name]) for name in spec.libraries if name in libraries),
                tuple(self._path(f"{spec.path}/{name}") for name in spec.values_files),
            ),
            libraries=spec.libraries,
            release=ReleaseKey(install.namespace, install.release_name or spec.name) if install else None,
            depends_on=install.depends_on if install else (),
            upgrades_crds=install is not None and install.upgrade_crds == "CreateReplace",
            location=location,
        )

    def _missing(self, components: dict[str, Component], variant: Location) -> tuple[MissingPath, ...]:
        missing = []
        for component in components.values():
            chart, location = component.chart, component.location
            if not self._tree.is_file(f"{chart.path}/Chart.yaml"):
                missing.append(MissingPath("chart", chart.path, location.at("path")))
                continue
            for name, path in chart.libraries:
                if not self._tree.is_folder(path):
                    missing.append(MissingPath("library folder", path, variant.at("libraries", name)))
            for path in chart.values_files:
                if not self._tree.is_file(path):
                    place = location.at("valuesFiles", posixpath.basename(path))
                    missing.append(MissingPath("values file", path, place))
        return tuple(missing)

    def _path(self, inside: str) -> str:
        """The cluster has only the packages folder, so a path that leaves it must name nothing."""
        path = posixpath.normpath(f"{self._folder}/{inside}")
        return path if within(path, self._folder) else f"{self._folder}/(outside)/{inside.replace('..', '…')}"

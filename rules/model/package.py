"""Packages, and the sources that say what each one installs."""

from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from rules.model.location import Location
from rules.model.release import Chart, ReleaseKey


class MissingPath(NamedTuple):
    what: str
    path: str
    location: Location
    # What there is of its kind, to suggest the nearest from.
    known: tuple[str, ...] = ()


class Component(Struct, frozen=True):
    name: str
    chart: Chart
    libraries: tuple[str, ...]
    # None without an `install` block.
    release: ReleaseKey | None
    # Components of the same variant.
    depends_on: tuple[str, ...]
    upgrades_crds: bool
    location: Location


class Variant(Struct, frozen=True):
    name: str
    depends_on: tuple[str, ...]
    libraries: frozenset[str]
    components: dict[str, Component]
    missing_paths: tuple[MissingPath, ...]
    location: Location


class Source(Struct, frozen=True):
    name: str
    variants: dict[str, Variant]
    takes_cluster_values: bool
    location: Location


class Package(Struct, frozen=True, dict=True):
    name: str
    variant_name: str
    # None where the source or the variant does not exist.
    variant: Variant | None
    # Each Package that it waits for, with the place that says so.
    depends_on: dict[str, Location]
    # The components that it passes values to, and those that it switches off.
    overridden: frozenset[str]
    disabled: frozenset[str]
    location: Location

    @cached_property
    def releases(self) -> tuple[ReleaseKey, ...]:
        components = self.variant.components.values() if self.variant else ()
        return tuple(each.release for each in components if each.release and each.name not in self.disabled)


class Malformed(NamedTuple):
    """A Package, source or HelmRelease whose shape makes it unreadable."""

    kind: str
    name: str
    reason: str
    location: Location

"""Where a platform keeps its migrations, bundles, applications and options."""

from typing import Annotated, Any

from msgspec import Meta

from rules.model.profile.section import Section


class MigrationsProfile(Section, frozen=True):
    # The first that a commit has holds its scripts.
    folders: tuple[str, ...] = ()
    # The dotted key in the root chart's values that says how far scripts are run.
    target_key: str = ""
    # The ConfigMap whose `version` is the stamp, and the shell functions that write it.
    config_map: str = ""
    stamp_functions: tuple[str, ...] = ()


class BundlesProfile(Section, frozen=True):
    """The layout in which the root chart renders HelmReleases from `bundles/*.yaml`."""

    # The ConfigMap among `objects` that names the bundle, and its keys.
    config_map: str = ""
    name_key: str = ""
    enable_key: str = ""
    # The data of that ConfigMap besides the bundle's name.
    settings: dict[str, str] = {}


class ApplicationsProfile(Section, frozen=True):
    # The tenant's namespace in which an instance of each application is rendered.
    namespace: str = "default"
    # What a tenant's copy of the cluster's values adds. Used where no release renders that copy.
    tenant_values: dict[str, Any] = {}
    # A HelmRelease with this label is an instance, and a controller gives it the cluster's values.
    label: str = ""
    # Names and values by kind, for applications that cannot do with `example` and their defaults.
    names: dict[str, str] = {}
    values: dict[str, dict[str, Any]] = {}


class OptionsProfile(Section, frozen=True):
    # The dotted key of the list in the root chart's values that switches optional packages on.
    enable_key: str = ""
    # The dotted key of the mapping whose entries have an `enabled` switch.
    bundles_key: str = ""
    # Cluster values that charts test, each with the boolean in the root chart's values that sets it.
    cluster_switches: dict[str, str] = {}
    # The most booleans and enum members that one check tries.
    budget: Annotated[int, Meta(ge=0)] = 256

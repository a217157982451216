"""What is particular to one repository. `.cozybot.yaml` has this shape."""

from typing import Annotated, Any

from msgspec import Meta, Struct

Version = Annotated[str, Meta(pattern=r"^1\.\d+(\.\d+)?$")]


class Section(Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    """Keys are camelCase, and an unknown one is an error."""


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
    # Values by kind, for applications that cannot do with their defaults.
    values: dict[str, dict[str, Any]] = {}


class OptionsProfile(Section, frozen=True):
    # The dotted key of the list in the root chart's values that switches optional packages on.
    enable_key: str = ""
    # The dotted key of the mapping whose entries have an `enabled` switch.
    bundles_key: str = ""
    # The most booleans and enum members that one check tries.
    budget: Annotated[int, Meta(ge=0)] = 24


class Profile(Section, frozen=True):
    root_chart: str = ""
    root_release: str = "platform"
    root_namespace: str = "default"
    # The folder that the paths in a PackageSource start from.
    packages_folder: str = "packages"
    # Files outside the packages and the migrations that rules read.
    watched_files: tuple[str, ...] = ()
    # The Secret that the root chart renders and every release takes values from.
    cluster_values_secret: str = "cozystack-values"
    kubernetes_version: Version = "1.34.0"
    # Objects and APIs that are there before the root chart is installed.
    objects: tuple[dict[str, Any], ...] = ()
    apis: tuple[str, ...] = ()
    # By chart: APIs that its controller registers at run time, with no CRD in the chart.
    runtime_apis: dict[str, tuple[str, ...]] = {}
    migrations: MigrationsProfile = MigrationsProfile()
    bundles: BundlesProfile = BundlesProfile()
    applications: ApplicationsProfile = ApplicationsProfile()
    options: OptionsProfile = OptionsProfile()

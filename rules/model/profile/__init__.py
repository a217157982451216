"""What is particular to one repository. `.cozybot.yaml` has this shape."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from rules.model.profile.backports import BackportsProfile
from rules.model.profile.flux import FluxProfile
from rules.model.profile.layout import ApplicationsProfile, BundlesProfile, MigrationsProfile, OptionsProfile
from rules.model.profile.manifest import ManifestProfile
from rules.model.profile.policy import PolicyProfile
from rules.model.profile.review import ReviewProfile
from rules.model.profile.scheduling import SchedulingProfile
from rules.model.profile.section import Section
from rules.model.profile.upgrade import UpgradeProfile

Version = Annotated[str, Meta(pattern=r"^1\.\d+(\.\d+)?$")]


class Profile(Section, frozen=True):
    # Whether an operator makes releases of Packages, or Flux follows Kustomizations and HelmReleases.
    layout: Literal["packages", "flux"] = "packages"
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
    flux: FluxProfile = FluxProfile()
    migrations: MigrationsProfile = MigrationsProfile()
    bundles: BundlesProfile = BundlesProfile()
    applications: ApplicationsProfile = ApplicationsProfile()
    options: OptionsProfile = OptionsProfile()
    scheduling: SchedulingProfile = SchedulingProfile()
    manifest: ManifestProfile = ManifestProfile()
    upgrade: UpgradeProfile = UpgradeProfile()
    backports: BackportsProfile = BackportsProfile()
    policy: PolicyProfile = PolicyProfile()
    review: ReviewProfile = ReviewProfile()

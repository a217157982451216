"""Renders a planned release in a cluster that has some others."""

from collections.abc import Iterable, Mapping, Sequence, Set
from concurrent.futures import Future
from functools import cache
from itertools import chain

from msgspec.structs import asdict

from bot.git.tree import Tree
from bot.layouts import helmreleases
from bot.layouts.setup import Declared, Setup
from bot.layouts.specs import MalformedError
from bot.layouts.values import UnavailableValuesError, has_values, release_values
from bot.profiles import given_apis
from bot.render.cluster import Cluster
from bot.render.renderer import Renderer
from bot.render.traits import Traits
from rules.model.api import Api
from rules.model.location import Location
from rules.model.package import Malformed, Package
from rules.model.profile import Profile
from rules.model.release import Cause, Chart, Failure, Plan, Release, ReleaseKey, Render, Role

# A parent and the root.
_NEAR = 2


class Site:
    def __init__(self, tree: Tree, profile: Profile, renderer: Renderer, given: Render) -> None:
        self._tree, self._profile = tree, profile
        self._renderer = renderer
        self.apis = given_apis(self._profile)
        # The objects that no release brings.
        self.given: tuple[Render, ...] = (given,)
        self.malformed: list[Malformed] = []
        self._exists = cache(self._has_parts_of)
        self._clusters: dict[tuple[object, ...], tuple[Cluster, Sequence[Release]]] = {}

    def root(self, setup: Setup) -> Plan:
        key = ReleaseKey(self._profile.root_namespace, self._profile.root_release)
        location = Location(f"{setup.chart.path}/Chart.yaml")
        return Plan(
            key=key, target=key, role=Role.ROOT, chart=setup.chart, location=location, values=setup.values
        )

    def children(self, parent: Plan, render: Render, declared: Declared) -> list[Plan]:
        """The releases that the output declares."""
        plans = []
        for each in render.of_kind(helmreleases.GROUP, "HelmRelease"):
            try:
                if (
                    key := (each, parent.key, parent.role, parent.package, parent.remote)
                ) not in declared.followed:
                    chart = declared.chart_for(each.get("spec") or {})
                    declared.followed[key] = helmreleases.helm_release_plan(
                        each, parent, chart, self._profile
                    )
                plans.append(declared.followed[key])
            except MalformedError as error:
                self.malformed.append(error.malformed)
        return plans

    def unresolved(self, releases: Mapping[ReleaseKey, Release]) -> dict[str, Package]:
        """What names something that does not exist, besides the Packages that the root declares."""
        return {}

    def give(self, objects: Render) -> None:
        self.given += (objects,)

    def reads_cluster(self, plan: Plan) -> bool:
        return self._traits(plan).reads_cluster

    def tests_for(self, plan: Plan, api_versions: Set[str]) -> bool:
        """Whether its chart could tell that one of these is served, or no longer."""
        traits = self._traits(plan)
        tested = (Api.parse(name).api_version for name in traits.capabilities)
        return traits.any_capability or not api_versions.isdisjoint(tested)

    def has_values(self, plan: Plan, others: Sequence[Release]) -> bool:
        return has_values(plan, self._values_cluster(others))

    def would_find_more(self, release: Release, others: Sequence[Release]) -> bool:
        """Whether another of these releases has something that it looked for in vain."""
        if not (release.render.unmet_capabilities or release.render.lookups):
            return False
        wanted = map(Api.parse, release.render.unmet_capabilities)
        missed = (each for each in release.render.lookups if each.name and not each.found)
        cluster = self._cluster(others, remote=release.remote)
        found = (cluster.find(each.api_version, each.kind, each.namespace, each.name) for each in missed)
        # Most look for what they bring themselves, such as a password.
        return any(cluster.serves(api.api_version, api.kind) for api in wanted) or any(
            each not in release.objects for each in chain.from_iterable(found)
        )

    def start(self, plan: Plan, others: Sequence[Release]) -> Render | Future[Render]:
        if (chart := self._chart(plan)) is None:
            if plan.chart is None:
                return failed(Cause.UNAVAILABLE, "its chart is not in this repository", plan)
            # For any other chart, a rule names the reference that is wrong.
            cause = Cause.BROKEN if plan.role is Role.ROOT else Cause.UNAVAILABLE
            return failed(cause, "its chart, a library or a values file is missing", plan)
        try:
            values = release_values(plan, self._values_cluster(others))
        except UnavailableValuesError as error:
            return failed(Cause.UNAVAILABLE, str(error), plan)
        cluster, version = self._cluster(others, remote=plan.remote), self._profile.kubernetes_version
        return self._renderer.start(self._tree, chart, plan.target, values, cluster, version)

    def release(self, plan: Plan, render: Render) -> Release:
        registered = self._profile.runtime_apis.get(plan.chart.path, ()) if plan.chart else ()
        return Release(**asdict(plan), render=render, serves=(*render.serves, *map(Api.parse, registered)))

    def reused(self, releases: Iterable[Release]) -> None:
        """Counts them towards this commit's output."""
        self._renderer.reused(self._tree, [each.render for each in releases])

    def _traits(self, plan: Plan) -> Traits:
        chart = self._chart(plan)
        traits = chart and self._renderer.traits(self._tree, chart, plan.values)
        return traits if isinstance(traits, Traits) else Traits()

    def _cluster(self, others: Sequence[Release], *, remote: bool = False) -> Cluster:
        # Every application finds the same cluster, and so does every chart that looks for nothing.
        # A long list is the same object each time.
        key = (remote, self.given, *map(id, others if len(others) <= _NEAR else [others]))
        if key not in self._clusters:
            here = [release for release in others if release.remote is remote]
            # It holds on to the releases, so that their ids stay theirs.
            self._clusters[key] = Cluster(self.apis, here, *(() if remote else self.given)), others
        return self._clusters[key][0]

    def _values_cluster(self, others: Sequence[Release]) -> Cluster:
        return self._cluster(others)

    def _chart(self, plan: Plan) -> Chart | None:
        """None unless all its parts are there."""
        return plan.chart if plan.chart and self._exists(plan.chart) else None

    def _has_parts_of(self, chart: Chart) -> bool:
        files = f"{chart.path}/Chart.yaml", *chart.values_files
        return all(map(self._tree.is_file, files)) and all(
            self._tree.is_folder(path) for _, path in chart.libraries
        )


def failed(cause: Cause, reason: str, plan: Plan) -> Render:
    return Render(failure=Failure(cause, reason, plan.location))

"""Renders a planned release in a cluster that has some others."""

from collections.abc import Sequence
from concurrent.futures import Future

from bot.layouts.layout import Layout
from bot.layouts.values import UnavailableValuesError, has_values, release_values
from bot.profiles import given_apis
from bot.render.cluster import Cluster
from bot.render.renderer import Renderer
from bot.render.traits import Traits
from rules.model.api import Api
from rules.model.manifest import Manifest
from rules.model.release import Cause, Failure, Plan, Release, Render, Role


class Site:
    def __init__(self, layout: Layout, renderer: Renderer, given: Render) -> None:
        self._tree, self._profile = layout.tree, layout.profile
        self._renderer = renderer
        self.apis = given_apis(self._profile)
        # The objects that no release brings.
        self.given = given

    def give(self, objects: tuple[Manifest, ...]) -> None:
        self.given = Render(self.given.objects + objects)

    def study(self, plans: Sequence[Plan]) -> None:
        self._renderer.study(self._tree, (plan.chart for plan in plans if plan.chart and self._exists(plan)))

    def reads_cluster(self, plan: Plan) -> bool:
        traits = (
            plan.chart and self._exists(plan) and self._renderer.traits(self._tree, plan.chart, plan.values)
        )
        return isinstance(traits, Traits) and traits.reads_cluster

    def has_values(self, plan: Plan, others: Sequence[Release]) -> bool:
        return has_values(plan, self._cluster(others))

    def would_find_more(self, release: Release, others: Sequence[Release]) -> bool:
        """Whether these releases have something that it looked for in vain."""
        cluster = self._cluster(others, remote=release.remote)
        wanted = map(Api.parse, release.render.unmet_capabilities)
        missed = (each for each in release.render.lookups if each.name and not each.found)
        return any(cluster.serves(api.api_version, api.kind) for api in wanted) or any(
            any(cluster.find(each.api_version, each.kind, each.namespace, each.name)) for each in missed
        )

    def start(self, plan: Plan, others: Sequence[Release]) -> Render | Future[Render]:
        if plan.chart is None:
            return _failed(Cause.UNAVAILABLE, "its chart is not in this repository", plan)
        if not self._exists(plan):
            # For any other chart, a rule names the reference that is wrong.
            cause = Cause.BROKEN if plan.role is Role.ROOT else Cause.UNAVAILABLE
            return _failed(cause, "its chart, a library or a values file is missing", plan)
        try:
            values = release_values(plan, self._cluster(others))
        except UnavailableValuesError as error:
            return _failed(Cause.UNAVAILABLE, str(error), plan)
        cluster, version = self._cluster(others, remote=plan.remote), self._profile.kubernetes_version
        return self._renderer.start(self._tree, plan.chart, plan.target, values, cluster, version)

    def release(self, plan: Plan, render: Render) -> Release:
        registered = self._profile.runtime_apis.get(plan.chart.path, ()) if plan.chart else ()
        return Release(**vars(plan), render=render, serves=(*render.serves, *map(Api.parse, registered)))

    def _cluster(self, others: Sequence[Release], *, remote: bool = False) -> Cluster:
        here = [release for release in others if release.remote is remote]
        renders = [release.render for release in here] + ([] if remote else [self.given])
        return Cluster(self.apis, [api for release in here for api in release.serves], renders)

    def _exists(self, plan: Plan) -> bool:
        chart = plan.chart
        return (
            chart is not None
            and all(map(self._tree.is_file, [f"{chart.path}/Chart.yaml", *chart.values_files]))
            and all(self._tree.is_folder(path) for _, path in chart.libraries)
        )


def finished(render: Render | Future[Render]) -> Render:
    return render.result() if isinstance(render, Future) else render


def _failed(cause: Cause, reason: str, plan: Plan) -> Render:
    return Render(failure=Failure(cause, reason, plan.location))

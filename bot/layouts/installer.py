"""Plays one preset's install: each release is rendered against the cluster that it would find."""

from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import replace

from bot.layouts import helmreleases
from bot.layouts.layout import Declared, Layout, Setup
from bot.layouts.specs import MalformedError
from bot.layouts.tenants import application_plans, spare_plans
from bot.layouts.values import UnavailableValuesError, has_values, release_values
from bot.profiles import given_apis
from bot.render.cluster import Cluster
from bot.render.manifests import manifest
from bot.render.renderer import Renderer
from bot.render.traits import Traits
from bot.yaml11 import merge
from rules.model.api import Api
from rules.model.location import Location
from rules.model.ordering import Ordering
from rules.model.package import Malformed
from rules.model.preset import Preset
from rules.model.release import Cause, Failure, Plan, Release, ReleaseKey, Render, Role

MOST_RELEASES = 5_000
MOST_NESTING = 8


class Installer:
    def __init__(
        self, layout: Layout, renderer: Renderer, setup: Setup, unchanged: Preset | None = None
    ) -> None:
        """`unchanged` is the preset without the setup's option. Releases that come out alike are shared."""
        self._tree, self._profile, self._layout = layout.tree, layout.profile, layout
        self._renderer = renderer
        self._setup = setup
        self._unchanged = unchanged
        self._apis = given_apis(self._profile)
        self._given = Render(tuple(manifest(body, "") for body in (*self._profile.objects, *setup.objects)))
        self._declared = Declared()
        self._ordering = Ordering()
        self._plans: dict[ReleaseKey, Plan] = {}
        self._releases: dict[ReleaseKey, Release] = {}
        self._malformed: list[Malformed] = []
        root = ReleaseKey(self._profile.root_namespace, self._profile.root_release)
        location = Location(f"{setup.chart.path}/Chart.yaml")
        self._root = Plan(
            key=root, target=root, role=Role.ROOT, chart=setup.chart, location=location, values=setup.values
        )
        self._root_render = self._start(self._root, [])

    def makes_a_difference(self) -> bool:
        """Whether the option reaches any release."""
        root, plain = self._rendered_root(), self._unchanged
        if plain is None or (root.digests, root.failure) != (plain.root.render.digests, plain.root.failure):
            return True
        return not plain.releases.keys().isdisjoint(self._setup.overrides)

    def install(self) -> Preset:
        root = self._rendered_root()
        self._declared = declared = self._layout.declared(root)
        self._given = Render(self._given.objects + declared.provided)
        self._admit([self._root])
        self._run([*declared.plans, *self._record(self._root, root)])
        platform = self._in_order()
        self._run(application_plans(platform, declared, self._profile))
        return self.preset()

    def add_spares(self, elsewhere: Iterable[Release], wanted: Callable[[Plan], bool]) -> Preset:
        """Also render the charts that neither this preset nor those releases use."""
        plans = spare_plans([*self._releases.values(), *elsewhere], self._declared, self._profile)
        self._run(filter(wanted, plans))
        return self.preset()

    def preset(self) -> Preset:
        return Preset(
            name=self._setup.preset,
            profile=self._profile,
            files=self._layout.files,
            root=self._releases[self._root.key],
            releases={release.key: release for release in self._in_order()},
            packages=self._declared.packages,
            sources=self._declared.sources,
            malformed=(*self._declared.malformed, *sorted(self._malformed, key=str)),
            given_objects=self._given.objects,
            given_apis=self._apis,
            option=self._setup.option,
            unchanged=self._unchanged,
        )

    def _rendered_root(self) -> Render:
        return self._root_render.result() if isinstance(self._root_render, Future) else self._root_render

    def _run(self, plans: Iterable[Plan]) -> None:
        waiting = self._admit(plans)
        running: dict[Future[Render], Plan] = {}
        while waiting or running:
            ready = [(plan, seen) for plan in waiting if (seen := self._sees(plan)) is not None]
            if not ready and not running:
                # They wait in a circle, or for a release or for values that nothing before them brings.
                plan = min(waiting, key=lambda each: (len(self._ordering.before(each.key)), each.key))
                ready = [(plan, self._earlier(plan))]
            started = {plan.key for plan, _ in ready}
            waiting = [plan for plan in waiting if plan.key not in started]
            finished = []
            for plan, seen in ready:
                if isinstance(render := self._start(plan, seen), Future):
                    running[render] = plan
                else:
                    finished.append((plan, render))
            if not finished:
                done = wait(running, return_when=FIRST_COMPLETED).done
                finished = [(running.pop(future), future.result()) for future in done]
            waiting += self._admit([child for each in finished for child in self._record(*each)])

    def _admit(self, plans: Iterable[Plan]) -> list[Plan]:
        admitted = []
        for plan in plans:
            if plan.key not in self._plans:
                if override := self._setup.overrides.get(plan.key):
                    plan = replace(plan, values=merge(plan.values, override))
                self._plans[plan.key] = plan
                self._ordering.add(plan)
                admitted.append(plan)
        self._renderer.study(
            self._tree, (plan.chart for plan in admitted if plan.chart and self._exists(plan))
        )
        return admitted

    def _sees(self, plan: Plan) -> list[Release] | None:
        """The releases that it can notice, or None until they are all rendered. Most notice only the root."""
        near = [self._releases[key] for key in (plan.parent, self._root.key) if key in self._releases]
        traits = (
            plan.chart and self._exists(plan) and self._renderer.traits(self._tree, plan.chart, plan.values)
        )
        if not isinstance(traits, Traits) or (
            not traits.reads_cluster and has_values(plan, self._cluster(near))
        ):
            return near
        if not self._ordering.before(plan.key) <= self._releases.keys():
            return None
        earlier = self._earlier(plan)
        return earlier if has_values(plan, self._cluster(earlier)) else None

    def _earlier(self, plan: Plan) -> list[Release]:
        keys = sorted({self._root.key, *self._ordering.before(plan.key)} & self._releases.keys())
        return [self._releases[key] for key in keys]

    def _start(self, plan: Plan, seen: list[Release]) -> Render | Future[Render]:
        if len(self._lineage(plan)) > MOST_NESTING or len(self._plans) > MOST_RELEASES:
            reason = f"releases nest over {MOST_NESTING} deep, or number over {MOST_RELEASES:,}"
            return Render(failure=Failure(Cause.LIMIT, reason, Location(plan.location.path)))
        if plan.chart is None:
            return _unavailable("its chart is not in this repository", plan)
        if not self._exists(plan):
            missing = Failure(Cause.BROKEN, "the root chart or its values file is missing", plan.location)
            return (
                Render(failure=missing)
                if plan.role is Role.ROOT
                else _unavailable("a part of its chart is missing", plan)
            )
        try:
            # Flux retries until the values are there, whichever release brings them.
            holders = self._cluster(seen)
            values = release_values(
                plan, holders if has_values(plan, holders) else self._cluster(self._in_order())
            )
        except UnavailableValuesError as error:
            return _unavailable(str(error), plan)
        cluster = self._cluster(seen, remote=plan.remote)
        return self._renderer.start(
            self._tree, plan.chart, plan.target, values, cluster, self._profile.kubernetes_version
        )

    def _cluster(self, seen: list[Release], *, remote: bool = False) -> Cluster:
        here = [release for release in seen if release.remote is remote]
        renders = [release.render for release in here] + ([] if remote else [self._given])
        return Cluster(self._apis, [api for release in here for api in release.serves], renders)

    def _record(self, plan: Plan, render: Render) -> list[Plan]:
        """Note the outcome, and give the releases that it declares."""
        registered = self._profile.runtime_apis.get(plan.chart.path, ()) if plan.chart else ()
        release = Release(**vars(plan), render=render, serves=(*render.serves, *map(Api.parse, registered)))
        twin = self._unchanged.releases.get(plan.key) if self._unchanged else None
        self._releases[plan.key] = twin if twin and _alike(twin, release) else release
        children = []
        for each in render.of_kind(helmreleases.GROUP, "HelmRelease") if plan.role is not Role.SPARE else ():
            try:
                children.append(helmreleases.helm_release_plan(each, plan, self._declared, self._profile))
            except MalformedError as error:
                self._malformed.append(error.malformed)
        return children

    def _exists(self, plan: Plan) -> bool:
        chart = plan.chart
        return (
            chart is not None
            and all(map(self._tree.is_file, [f"{chart.path}/Chart.yaml", *chart.values_files]))
            and all(self._tree.is_folder(path) for _, path in chart.libraries)
        )

    def _lineage(self, plan: Plan) -> list[ReleaseKey]:
        return [*self._lineage(self._plans[plan.parent]), plan.key] if plan.parent else [plan.key]

    def _in_order(self) -> list[Release]:
        """An order that does not depend on which render finished first."""
        roles = list(Role)
        return sorted(
            self._releases.values(),
            key=lambda each: (len(self._lineage(each)), roles.index(each.role), each.key),
        )


def _alike(one: Release, other: Release) -> bool:
    return (one.render.digests, one.failure, one.role, [each.target for each in one.depends_on]) == (
        other.render.digests,
        other.failure,
        other.role,
        [each.target for each in other.depends_on],
    )


def _unavailable(reason: str, plan: Plan) -> Render:
    return Render(failure=Failure(Cause.UNAVAILABLE, reason, plan.location))

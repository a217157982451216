"""One cluster that Flux runs, for the installer to play."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import cast

import msgspec
from msgspec.structs import replace

from bot.errors import LimitError
from bot.flux.chart_files import DOWNLOADED
from bot.flux.charts import Charts, Promise
from bot.flux.errors import MissingError, UnavailableError
from bot.flux.kustomizations import SUSPENDED, UNREADABLE, Kustomizations
from bot.flux.postrender import post_rendered
from bot.flux.references import References
from bot.flux.sources import Objects, Sources
from bot.flux.specs import bare_plan
from bot.flux.unknown import marked
from bot.flux.workshop import Workshop
from bot.git.tree import Tree
from bot.layouts.helmreleases import GROUP, helm_release_plan
from bot.layouts.setup import Declared, Setup
from bot.layouts.site import Site, failed
from bot.layouts.specs import MalformedError
from bot.layouts.turns import finished
from bot.layouts.values import UnavailableValuesError, release_values
from bot.render.bundle import BrokenChartError
from bot.render.cluster import Cluster
from bot.render.manifests import manifest
from rules.model.manifest import VOLATILE, Manifest
from rules.model.package import MissingPath, Package, Variant
from rules.model.release import Cause, Chart, Failure, Plan, Release, ReleaseKey, Render


class ClusterSetup(Setup, frozen=True):
    """Its chart is only the folder that Flux is pointed at."""


class FluxSite(Site):
    def __init__(self, workshop: Workshop, given: Render) -> None:
        super().__init__(cast(Tree, workshop.chart_files), workshop.profile, workshop.renderer, given)
        self._workshop = workshop
        self._objects = Objects()
        self._objects.add(given.objects)
        sources = Sources(workshop.files, self._objects, self._profile.flux.sources)
        self._built = Kustomizations(
            workshop.files, workshop.kustomize, self._renderer.cache, self._objects, sources
        )
        self.malformed = self._built.malformed
        self._finder = Charts(
            workshop.texts, workshop.chart_files, self._objects, sources, workshop.downloads
        )
        self._declarations: dict[ReleaseKey, Manifest] = {}
        # Each Helm release's chart, or why there is none.
        self._charts: dict[ReleaseKey, Chart | UnavailableError] = {}
        # A namespace whose name only the cluster knows is taken to be there.
        self._give_namespace(VOLATILE)

    def root(self, setup: Setup) -> Plan:
        if isinstance(setup, ClusterSetup):
            return self._built.enter(setup.chart.path)
        plan = super().root(setup)
        self._give_namespace(plan.key.namespace)
        self._charts[plan.key] = _kept(_attempt(partial(self._finder.local, setup.chart)))
        return self._with_chart(plan)

    def children(self, parent: Plan, render: Render, declared: Declared) -> list[Plan]:
        kustomizations = self._built.follow(parent, render)
        self._workshop.note_hosts(render)
        plans, promises = [], {}
        for each in render.of_kind(GROUP, "HelmRelease"):
            try:
                plan = helm_release_plan(each, parent, None, self._profile)
                promise = UnavailableError(SUSPENDED) if each.get("spec", "suspend") is True else None
            except MalformedError as error:
                if not each.volatile:
                    self.malformed.append(error.malformed)
                    continue
                plan, promise = bare_plan(each, parent), UnavailableError(UNREADABLE)
            if self._declarations.setdefault(plan.key, each) is each:
                plans.append(self._built.placed(plan, each, parent, render))
                promises[plan.key] = promise or _attempt(partial(self._finder.of, each))
                if each.get("spec", "install", "createNamespace") is True:
                    self._give_namespace(plan.target.namespace)
        # All downloads have started by now, and so run side by side.
        self._charts |= {key: _kept(promise) for key, promise in promises.items()}
        return [*kustomizations, *map(self._with_chart, plans)]

    def unresolved(self, releases: Mapping[ReleaseKey, Release]) -> dict[str, Package]:
        references = References(self._workshop.files, releases, self._built.all)
        packages = {}
        for key, release in releases.items():
            missing = [] if self.malformed else list(references.dangling(release))
            if key in self._built.all and (folder := self._built.all[key].missing):
                missing.append(folder)
            if isinstance(error := self._charts.get(key), MissingError):
                missing.append(MissingPath(error.what, error.path, release.location.at("spec", "chart")))
            if missing:
                variant = Variant("", (), frozenset(), {}, tuple(missing), release.location)
                packages[str(key)] = Package(
                    str(key), "", variant, {}, frozenset(), frozenset(), release.location
                )
        return packages

    def has_values(self, plan: Plan, others: Sequence[Release]) -> bool:
        return self._chart(plan) is None or super().has_values(plan, others)

    def start(self, plan: Plan, others: Sequence[Release]) -> Render | Future[Render]:
        if built := self._built.all.get(plan.key):
            assert built.render is not None
            return built.render
        if not isinstance(chart := self._charts[plan.key], Chart):
            return failed(Cause.UNAVAILABLE, str(chart), plan)
        values = self._values(plan, others)
        # Part of a string can be anything, but a whole value may be a switch, a number or a mapping.
        if f'"{VOLATILE}"'.encode() in values:
            return failed(Cause.UNAVAILABLE, "only the cluster has some of its values", plan)
        doubt = ""
        if VOLATILE.encode() in values:
            doubt = "it does not render without values that only the cluster has"
        elif any(each.failure for each in others) and self.reads_cluster(plan):
            doubt = "it may need what an unchecked release brings"
        render = super().start(plan, others)
        if plan.key not in self._declarations:
            return render
        finish = partial(self._finished, plan, render, doubt)
        slow = isinstance(render, Future) or self._declarations[plan.key].get("spec", "postRenderers")
        return self._workshop.pool.submit(finish) if slow else finish()

    def _finished(self, plan: Plan, started: Render | Future[Render], doubt: str) -> Render:
        declaration = self._declarations[plan.key]
        render = post_rendered(finished(started), declaration, self._workshop.kustomize, self._renderer.cache)
        if failure := render.failure:
            if doubt and failure.cause in (Cause.BROKEN, Cause.REFUSED):
                return failed(Cause.UNAVAILABLE, doubt, plan)
            if failure.location.path.startswith(DOWNLOADED):
                failure = Failure(failure.cause, failure.reason, declaration.at("spec", "values"))
            return replace(render, failure=failure)
        # Nobody can edit a downloaded template, so its objects are shown at the HelmRelease.
        objects = (
            replace(each, template=declaration.template) if each.template.startswith(DOWNLOADED) else each
            for each in render.objects
        )
        return replace(render, objects=tuple(map(marked, objects) if doubt else objects))

    def _values(self, plan: Plan, others: Sequence[Release]) -> bytes:
        for reference in plan.values_from:
            holder = self._objects.get(reference.kind, plan.key.namespace, reference.name)
            if holder and VOLATILE in (
                holder.get("data", reference.key),
                holder.get("stringData", reference.key),
            ):
                return msgspec.json.encode(VOLATILE)
        with suppress(UnavailableValuesError):
            return msgspec.json.encode(release_values(plan, self._values_cluster(others)))
        return b""

    def _values_cluster(self, others: Sequence[Release]) -> Cluster:
        built = [each.render for each in self._built.all.values() if each.render and not each.plan.remote]
        return Cluster(self.apis, (), *(each.render for each in others), *built, *self.given)

    def _chart(self, plan: Plan) -> Chart | None:
        return chart if isinstance(chart := self._charts.get(plan.key), Chart) else None

    def _with_chart(self, plan: Plan) -> Plan:
        """The model has only the charts that are wholly in the repository."""
        chart = self._chart(plan)
        downloaded = chart and any(path.startswith(DOWNLOADED) for path in chart.inputs)
        return replace(plan, chart=None if downloaded else chart)

    def _give_namespace(self, name: str) -> None:
        body = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}
        self.give(Render((manifest(body, ""),)))


def _attempt(find: Callable[[], Promise]) -> Promise | UnavailableError:
    try:
        return find()
    except UnavailableError as error:
        return error


def _kept(promise: Promise | UnavailableError) -> Chart | UnavailableError:
    try:
        return promise if isinstance(promise, UnavailableError) else promise()
    except UnavailableError as error:
        return error
    except (BrokenChartError, LimitError) as error:
        return UnavailableError(f"its chart cannot be unpacked: {error}")

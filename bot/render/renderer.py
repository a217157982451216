"""Renders releases side by side, and each distinct one only once."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Lock
from typing import Any

import msgspec

from bot.confined import Stopwatch
from bot.errors import LimitError
from bot.git.tree import Tree
from bot.render.bundle import BrokenChartError, Bundle
from bot.render.cache import Cache, digest
from bot.render.cluster import Cluster
from bot.render.helm import Helm
from bot.render.job import Job
from bot.render.session import Session
from bot.render.shared_values import noticed
from bot.render.traits import Traits, chart_traits, values_traits
from rules.model.location import Location
from rules.model.release import Cause, Chart, Failure, ReleaseKey, Render

# One endless library would otherwise cost the time limit once for every chart that uses it.
MOST_LIMITS_HIT = 2
# So would a library that stays just within it. What charts take beyond SLOW_SECONDS each is added up.
SLOW_SECONDS = 3
MOST_SLOW_SECONDS = 30
_KEPT_BUNDLE_BYTES = 100_000_000
_LOOKUP_HISTORIES = 8
_NAME = re.compile(r"[a-z0-9][-a-z0-9.]{0,252}")
Histories = tuple[tuple[str, ...], ...]


class Renderer:
    def __init__(
        self, helm: Helm, cache: Cache, pool: ThreadPoolExecutor, progress: Callable[[str], None]
    ) -> None:
        self.cache = cache
        self._helm = helm
        self._pool = pool
        self._progress = progress
        self._bundles: dict[tuple[Tree, Chart], Bundle] = {}
        self._bundle_room = _KEPT_BUNDLE_BYTES
        self._slow_seconds: dict[Tree, float] = defaultdict(float)
        self._locks: dict[str, Lock] = defaultdict(Lock)
        self._limits_hit: dict[Tree, int] = defaultdict(int)

    @classmethod
    @contextmanager
    def open(cls, helm: Helm, cache_dir: Path, progress: Callable[[str], None]) -> Iterator["Renderer"]:
        # One more than the cores, since a thread also waits for git and for the simulated cluster.
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8) + 1, thread_name_prefix="render")
        cache = Cache(cache_dir, helm.identity)
        try:
            yield cls(helm, cache, pool, progress)
        finally:
            pool.shutdown(cancel_futures=True)
        cache.prune()

    def study(self, tree: Tree, charts: Iterable[Chart]) -> None:
        """Work out the traits of several charts at once, ahead of `traits`."""
        unknown = [each for each in set(charts) if self._known_traits(_chart_id(tree, each)) is None]
        list(self._pool.map(lambda chart: self.traits(tree, chart, {}), unknown))

    def traits(self, tree: Tree, chart: Chart, values: dict[str, Any]) -> Traits | Failure:
        chart_id = _chart_id(tree, chart)
        if (traits := self._known_traits(chart_id)) is None:
            if skipped := self._skipped(tree, chart):
                return skipped
            try:
                with self._timed(tree) as watch:
                    traits = chart_traits(self._bundle(tree, chart), watch)
                self.cache.put(chart_id, traits)
            except (BrokenChartError, LimitError) as error:
                traits = _failure(error, chart)
                self.cache.remember(chart_id, traits)
        if isinstance(traits, Traits) and b"{{" in (encoded := msgspec.json.encode(values)):
            return traits | values_traits(encoded)
        return traits

    def start(
        self,
        tree: Tree,
        chart: Chart,
        release: ReleaseKey,
        values: dict[str, Any],
        cluster: Cluster,
        version: str,
        *,
        is_upgrade: bool = False,
    ) -> Render | Future[Render]:
        """The render if it is known already, and otherwise a promise of it."""
        traits = self.traits(tree, chart, values)
        if isinstance(traits, Failure):
            return Render(failure=traits)
        if not all(map(_NAME.fullmatch, release)):
            reason = f"{release} is not a valid namespace and release name"
            return Render(failure=Failure(Cause.BROKEN, reason, Location(f"{chart.path}/Chart.yaml")))
        session = Session(version, cluster.capabilities(traits), cluster, traits.lookup_kinds)
        given = msgspec.json.encode(noticed(values, traits.shared_reads), order="sorted")
        job = Job(_chart_id(tree, chart), traits, release, given, session, is_upgrade)
        return self._cached(job) or self._pool.submit(self._render, job, tree, chart)

    def _bundle(self, tree: Tree, chart: Chart) -> Bundle:
        """Kept while there is room: a large library is in the bundle of every chart that uses it."""
        if not (bundle := self._bundles.get((tree, chart))):
            bundle = Bundle(tree, chart)
            if bundle.size <= self._bundle_room:
                self._bundle_room -= bundle.size
                self._bundles[tree, chart] = bundle
        return bundle

    @contextmanager
    def _timed(self, tree: Tree) -> Iterator[Stopwatch]:
        watch = Stopwatch()
        try:
            yield watch
            if watch.seconds > SLOW_SECONDS:
                self._slow_seconds[tree] += watch.seconds - SLOW_SECONDS
                if self._slow_seconds[tree] > MOST_SLOW_SECONDS:
                    raise LimitError(
                        f"it and other slow charts took over {MOST_SLOW_SECONDS} s of processor time"
                    )
        except LimitError:
            self._limits_hit[tree] += 1
            raise

    def _skipped(self, tree: Tree, chart: Chart) -> Failure | None:
        if self._limits_hit[tree] < MOST_LIMITS_HIT:
            return None
        reason = "it was skipped, after other charts hit a limit"
        return Failure(Cause.UNAVAILABLE, reason, Location(f"{chart.path}/Chart.yaml"))

    def _known_traits(self, chart_id: str) -> Traits | Failure | None:
        return self.cache.get(chart_id, Traits)

    def _cached(self, job: Job) -> Render | None:
        for paths in self._histories(job):
            if render := self.cache.get(job.answered_key(paths), Render):
                return render
        return None

    def _histories(self, job: Job) -> Histories:
        """What earlier renders of this job looked up. One with the same answers has the same output."""
        return self.cache.get(job.key, Histories) or ((),)

    def _render(self, job: Job, tree: Tree, chart: Chart) -> Render:
        with self._locks[job.key]:
            if render := self._cached(job):
                return render
            if skipped := self._skipped(tree, chart):
                return Render(failure=skipped)
            self._progress(f"Rendering {job.release}")
            try:
                with self._timed(tree) as watch:
                    render = job.run(self._helm, self._bundle(tree, chart), watch)
            except (BrokenChartError, LimitError) as error:
                render = Render(failure=_failure(error, chart))
            # A limit may be the machine's fault, so the next run tries again.
            limited = bool(render.failure and render.failure.cause is Cause.LIMIT)
            keep = self.cache.remember if limited else self.cache.put
            # A template that the chart computes can hold a lookup which its text does not show.
            looked_up = job.traits.looks_up or job.session.lookups
            paths = tuple(sorted(job.session.asked)) if looked_up else ()
            keep(job.answered_key(paths), render)
            if paths not in (histories := self._histories(job)):
                keep(job.key, (paths, *histories)[:_LOOKUP_HISTORIES])
            return render


def _chart_id(tree: Tree, chart: Chart) -> str:
    return digest(chart, [tree.fingerprint(path) for path in chart.inputs])


def _failure(error: BrokenChartError | LimitError, chart: Chart) -> Failure:
    if isinstance(error, BrokenChartError):
        return error.failure
    return Failure(Cause.LIMIT, str(error), Location(f"{chart.path}/Chart.yaml"))

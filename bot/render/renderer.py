"""Renders releases side by side, and each distinct one only once."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Lock, Semaphore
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
# Of all the distinct renders of one commit, which options multiply.
MOST_OUTPUT_MEGABYTES = 512
_KEPT_BUNDLE_BYTES = 100_000_000
_LOOKUP_HISTORIES = 8
_NAME = re.compile(r"[a-z0-9][-a-z0-9.]{0,252}")
Histories = tuple[tuple[str, ...], ...]


class _Study(msgspec.Struct, frozen=True):
    traits: Traits
    # Names the files that the chart can notice, so that an edit to its tests or images renders nothing.
    content: str


class Renderer:
    def __init__(
        self, helm: Helm, cache_dir: Path, progress: Callable[[str], None], on_render: Callable[[bool], None]
    ) -> None:
        """`on_render` is told, for each render that is asked for, whether the cache had it."""
        self.cache = Cache(cache_dir, helm.identity)
        self._helm = helm
        self._progress, self._on_render = progress, on_render
        # One more than the cores, since a render also waits for git and for the simulated cluster.
        slots = min(os.cpu_count() or 1, 8) + 1
        self._slots = Semaphore(slots)
        # The other threads wait for a render that another side or preset has asked for too.
        self._pool = ThreadPoolExecutor(slots * 8, thread_name_prefix="render")
        self._studies: dict[tuple[Tree, Chart], _Study | None] = {}
        self._bundles: dict[tuple[Tree, Chart], Bundle] = {}
        self._bundle_room = _KEPT_BUNDLE_BYTES
        self._slow_seconds: dict[Tree, float] = defaultdict(float)
        self._entries: dict[Render, str] = {}
        self._counting = Lock()
        self._counted_renders: set[tuple[Tree, Render]] = set()
        self._output_bytes: dict[Tree, int] = defaultdict(int)
        self._locks: dict[str, Lock] = defaultdict(Lock)
        self._limits_hit: dict[Tree, int] = defaultdict(int)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
        self.cache.prune()

    def study(self, tree: Tree, charts: Iterable[Chart]) -> list[Future[_Study | Failure]]:
        """Start to work out the traits of several charts at once, ahead of `traits`."""
        unknown = [each for each in set(charts) if self._known_study(tree, each) is None]
        return [self._pool.submit(self._study, tree, chart) for chart in unknown]

    def traits(self, tree: Tree, chart: Chart, values: dict[str, Any]) -> Traits | Failure:
        study = self._study(tree, chart)
        return study if isinstance(study, Failure) else _with_values(study.traits, values)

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
        study = self._study(tree, chart)
        if isinstance(study, Failure):
            return Render(failure=study)
        if not all(map(_NAME.fullmatch, release)):
            reason = f"{release} is not a valid namespace and release name"
            return Render(failure=Failure(Cause.BROKEN, reason, Location(f"{chart.path}/Chart.yaml")))
        traits = _with_values(study.traits, values)
        content = study.content if traits.file_reads == study.traits.file_reads else _chart_id(tree, chart)
        session = Session(version, cluster.capabilities(traits), cluster, traits.lookup_kinds)
        given = msgspec.json.encode(noticed(values, traits.shared_reads), order="sorted")
        job = Job(content, traits, release, given, session, is_live=is_upgrade)
        if cached := self._cached(job):
            return self.reused(tree, cached)
        self._on_render(False)
        return self._pool.submit(lambda: self._counted(self._render(job, tree, chart), tree))

    def entry_of(self, render: Render) -> str | None:
        """What `recall` takes. None where Helm never ran."""
        return self._entries.get(render)

    def recall(self, tree: Tree, entry: str) -> Render | None:
        render = self._stored(entry)
        return self.reused(tree, render) if render else None

    def reused(self, tree: Tree, render: Render) -> Render:
        """Counts a render that the tree's release has without asking for it."""
        self._on_render(True)
        return self._counted(render, tree)

    @property
    def has_hit_a_limit(self) -> bool:
        return any(self._limits_hit.values())

    def _counted(self, render: Render, tree: Tree) -> Render:
        with self._counting:
            if (tree, render) not in self._counted_renders:
                self._counted_renders.add((tree, render))
                self._output_bytes[tree] += render.size
        if self._output_bytes[tree] > MOST_OUTPUT_MEGABYTES * 2**20:
            raise LimitError(
                f"This commit's releases and their options render over {MOST_OUTPUT_MEGABYTES} MB. "
                "A lower options.budget tries fewer."
            )
        return render

    def _known_study(self, tree: Tree, chart: Chart) -> _Study | Failure | None:
        if (study := self._studies.get((tree, chart))) is None:
            study = self._studies[tree, chart] = self.cache.get(_chart_id(tree, chart), _Study)
        return study

    def _study(self, tree: Tree, chart: Chart) -> _Study | Failure:
        if study := self._known_study(tree, chart):
            return study
        chart_id = _chart_id(tree, chart)
        with self._locks[chart_id], self._slots:
            if study := self.cache.get(chart_id, _Study) or self._skipped(tree, chart):
                return study
            try:
                with self._timed(tree) as watch:
                    bundle = self._bundle(tree, chart)
                    traits = chart_traits(bundle, watch)
                self.cache.put(
                    chart_id, study := _Study(traits, digest(chart, bundle.noticed(traits.file_reads)))
                )
            except (BrokenChartError, LimitError) as error:
                self.cache.remember(chart_id, study := _failure(error, chart))
            return study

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

    def _cached(self, job: Job) -> Render | None:
        # Most charts look nothing up, and so have no history to read.
        if not job.traits.looks_up and (render := self._stored(job.answered_key(()))):
            return render
        entries = (job.answered_key(paths) for paths in self._histories(job) if paths or job.traits.looks_up)
        return next(filter(None, map(self._stored, entries)), None)

    def _stored(self, entry: str) -> Render | None:
        if render := self.cache.get(entry, Render):
            self._entries[render] = entry
        return render

    def _histories(self, job: Job) -> Histories:
        """What earlier renders of this job looked up. One with the same answers has the same output."""
        return self.cache.get(job.key, Histories) or ((),)

    def _render(self, job: Job, tree: Tree, chart: Chart) -> Render:
        with self._locks[job.key], self._slots:
            if render := self._cached(job):
                return render
            if skipped := self._skipped(tree, chart):
                return Render(failure=skipped)
            self._progress(f"Rendering {job.release}")
            try:
                with self._timed(tree) as watch:
                    render = job.run(self._helm, self._bundle(tree, chart), self.cache, watch)
            except (BrokenChartError, LimitError) as error:
                render = Render(failure=_failure(error, chart))
            # A limit may be the machine's fault, so the next run tries again.
            limited = bool(render.failure and render.failure.cause is Cause.LIMIT)
            keep = self.cache.remember if limited else self.cache.put
            # A template that the chart computes can hold a lookup which its text does not show.
            looked_up = job.traits.looks_up or job.session.lookups
            paths = job.session.decisive(failed=bool(render.failure)) if looked_up else ()
            keep(entry := job.answered_key(paths), render)
            self._entries[render] = entry
            if paths not in (histories := self._histories(job)):
                keep(job.key, (paths, *histories)[:_LOOKUP_HISTORIES])
            return render


def _with_values(traits: Traits, values: dict[str, Any]) -> Traits:
    encoded = msgspec.json.encode(values)
    return traits | values_traits(encoded) if b"{{" in encoded else traits


def _chart_id(tree: Tree, chart: Chart) -> str:
    return digest(chart, [tree.fingerprint(path) for path in chart.inputs])


def _failure(error: BrokenChartError | LimitError, chart: Chart) -> Failure:
    if isinstance(error, BrokenChartError):
        return error.failure
    return Failure(Cause.LIMIT, str(error), Location(f"{chart.path}/Chart.yaml"))

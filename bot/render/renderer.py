"""Renders releases side by side, and each distinct one only once."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from threading import Lock, Semaphore
from typing import Any

import msgspec

from bot.errors import LimitError
from bot.git.tree import Tree
from bot.render.allowance import Allowance
from bot.render.batch import Batcher, is_constant
from bot.render.bundle import BrokenChartError, Bundle
from bot.render.cache import Cache, digest
from bot.render.cluster import Cluster
from bot.render.helm import Helm
from bot.render.job import Job
from bot.render.session import Session
from bot.render.shared_values import noticed
from bot.render.steady import Sample
from bot.render.traits import Traits, chart_traits, values_traits
from rules.model.location import Location
from rules.model.release import Cause, Chart, Failure, ReleaseKey, Render

_KEPT_BUNDLE_BYTES = 100_000_000
_LOOKUP_HISTORIES = 8
_NAME = re.compile(r"[a-z0-9][-a-z0-9.]{0,252}")
Histories = tuple[tuple[str, ...], ...]


class _Study(msgspec.Struct, frozen=True):
    traits: Traits
    # Names the files that the chart can notice, so that an edit to its tests or images renders nothing.
    content: str
    is_constant: bool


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
        self._batcher = Batcher(helm, self._slots)
        self._studies: dict[tuple[Tree, Chart], _Study | Failure] = {}
        self._bundles: dict[tuple[Tree, Chart], Bundle] = {}
        self._bundle_room = _KEPT_BUNDLE_BYTES
        self._entries: dict[Render, str] = {}
        self._locks: dict[str, Lock] = defaultdict(Lock)
        self._allowances: dict[Tree, Allowance] = defaultdict(Allowance)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
        self.cache.prune()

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
            self.reused(tree, [cached])
            return cached
        self._on_render(False)
        if study.is_constant:
            self._batcher.enlist(job, partial(self._bundle, tree, chart))
        return self._pool.submit(self._rendered, job, tree, chart)

    def entry_of(self, render: Render) -> str | None:
        """What `recall` takes. None where Helm never ran."""
        return self._entries.get(render)

    def recall(self, entry: str) -> Render | None:
        if render := self.cache.get(entry, Render):
            self._entries[render] = entry
        return render

    def reused(self, tree: Tree, renders: Sequence[Render]) -> None:
        """Counts renders that the tree's releases have without a run of Helm."""
        for _ in renders:
            self._on_render(True)
        self._allowances[tree].count(renders)

    @property
    def has_hit_a_limit(self) -> bool:
        return any(each.limits_hit for each in list(self._allowances.values()))

    def _study(self, tree: Tree, chart: Chart) -> _Study | Failure:
        if (study := self._studies.get((tree, chart))) is None:
            study = self._studies[tree, chart] = self._studied(tree, chart)
        return study

    def _studied(self, tree: Tree, chart: Chart) -> _Study | Failure:
        chart_id = _chart_id(tree, chart)
        with self._locks[chart_id]:
            if study := self.cache.get(chart_id, _Study) or self._allowances[tree].skipped(chart):
                return study
            try:
                with self._allowances[tree].timed() as watch:
                    bundle = self._bundle(tree, chart)
                    traits = chart_traits(bundle, watch)
                    study = _Study(
                        traits, digest(chart, bundle.noticed(traits.file_reads)), is_constant(bundle)
                    )
                self.cache.put(chart_id, study)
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

    def _cached(self, job: Job) -> Render | None:
        # Most charts look nothing up, and so have no history to read.
        if not job.traits.looks_up and (render := self.recall(job.answered_key(()))):
            return render
        entries = (job.answered_key(paths) for paths in self._histories(job) if paths or job.traits.looks_up)
        return next(filter(None, map(self.recall, entries)), None)

    def _histories(self, job: Job) -> Histories:
        """What earlier renders of this job looked up. One with the same answers has the same output."""
        return self.cache.get(job.key, Histories) or ((),)

    def _rendered(self, job: Job, tree: Tree, chart: Chart) -> Render:
        with self._locks[job.key]:
            if not (render := self._cached(job)):
                batched = self._batcher.output(job)
                with self._slots:
                    skipped = self._allowances[tree].skipped(chart)
                    render = Render(failure=skipped) if skipped else self._render(job, tree, chart, batched)
        self._allowances[tree].count([render])
        return render

    def _render(self, job: Job, tree: Tree, chart: Chart, batched: Sample | None) -> Render:
        self._progress(f"Rendering {job.release}")
        try:
            with self._allowances[tree].timed() as watch:
                render = job.run(self._helm, self._bundle(tree, chart), self.cache, watch, batched)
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

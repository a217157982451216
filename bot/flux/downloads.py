"""Decides whether a chart may be downloaded, and does so once."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from typing import TYPE_CHECKING

from bot.flux.errors import UnavailableError
from bot.flux.remote import RemoteChart
from bot.layouts.access import Access
from bot.profiles import CONFIG_FILE
from bot.render.cache import Cache, digest
from rules.model.manifest import VOLATILE

if TYPE_CHECKING:
    from bot.flux.registries import Registries

MOST_DOWNLOADS = 1_000


class Downloads:
    def __init__(
        self,
        access: Access,
        cache: Cache,
        pool: ThreadPoolExecutor,
        admits: Callable[[str], bool],
        is_vouched_for: Callable[[str], bool],
    ) -> None:
        """`admits` is asked about a chart's host, and `is_vouched_for` about any that this one refers to."""
        self._access, self._cache, self._pool = access, cache, pool
        self._admits, self._is_vouched_for = admits, is_vouched_for
        self._started = 0

    def start(self, chart: RemoteChart) -> Callable[[], str]:
        """Gives a way to wait for the archive's key in the cache. Both raise UnavailableError."""
        if not chart.host or VOLATILE in str(chart):
            raise UnavailableError("its chart's address is not a plain URL, or only the cluster knows it")
        if not self._admits(chart.host):
            raise UnavailableError(
                f"its chart is on {chart.host}, which the base branch does not use. "
                f"List it under flux.chartHosts in {CONFIG_FILE} there"
            )
        key = digest("chart version", chart)
        archive = self._cache.get(key, str)
        # What a range or a moving tag stands for is asked again in each run.
        settled = chart.is_pinned or self._access.offline
        if settled and archive and self._cache.get(archive, bytes) is not None:
            return lambda: archive
        if self._access.offline:
            raise UnavailableError(f"its chart is on {chart.host}, and --offline forbids a download")
        # Both sides of a change share the answer, so a release in between is not taken for an edit.
        if (running := self._cache.get(once := digest("download", chart), Future[str])) is None:
            if (started := self._started + 1) > MOST_DOWNLOADS:
                raise UnavailableError(f"over {MOST_DOWNLOADS:,} charts would be downloaded")
            self._started, running = started, self._pool.submit(self._fetch, self._registries, chart, key)
            self._cache.remember(once, running)
        return running.result

    def _fetch(self, registries: "Registries", chart: RemoteChart, key: str) -> str:
        self._cache.put(key, archive := registries.fetch(chart))
        return archive

    @cached_property
    def _registries(self) -> "Registries":
        # Most checks download nothing, and need not pay for these imports.
        from bot.flux.http import Http
        from bot.flux.registries import Registries

        return Registries(Http(self._access.private_networks, self._is_vouched_for), self._cache)

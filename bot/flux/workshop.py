"""What the clusters of one commit share."""

import os
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase

from bot.flux.artifact import Files
from bot.flux.chart_files import ChartFiles
from bot.flux.downloads import Downloads
from bot.flux.kustomize import Kustomize
from bot.flux.remote import host_of
from bot.flux.sources import SOURCE_GROUP
from bot.git.files import TreeFiles
from bot.layouts.access import Access
from bot.render.renderer import Renderer
from rules.model.manifest import text
from rules.model.profile import Profile
from rules.model.release import Render


class Workshop:
    def __init__(
        self, files: Files, profile: Profile, renderer: Renderer, access: Access, base_hosts: set[str] | None
    ) -> None:
        """`base_hosts` is None where this commit is itself the base, and vouches for its own."""
        self.files, self.profile, self.renderer = files, profile, renderer
        self.texts = TreeFiles(files.tree)
        # The hosts that this commit has charts on.
        self.hosts: set[str] = set()
        self._base_hosts = base_hosts
        # Its threads start with the first job, and end once the workshop is dropped.
        self.pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 8) + 2, thread_name_prefix="flux")
        self.chart_files = ChartFiles(files.tree, renderer.cache)
        self.kustomize = Kustomize(files, renderer.cache, self.pool, offline=access.offline)
        self.downloads = Downloads(access, renderer.cache, self.pool, self._admits, self._is_vouched_for)

    def note_hosts(self, render: Render) -> None:
        for kind in "HelmRepository", "OCIRepository":
            self.hosts.update(
                host_of(text(e.body, "spec", "url")) for e in render.of_kind(SOURCE_GROUP, kind)
            )

    def _admits(self, host: str) -> bool:
        self.hosts.add(host)
        return self._is_vouched_for(host)

    def _is_vouched_for(self, host: str) -> bool:
        known = self.hosts if self._base_hosts is None else self._base_hosts
        return host in known or any(fnmatchcase(host, each.lower()) for each in self.profile.flux.chart_hosts)

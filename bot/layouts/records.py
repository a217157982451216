"""Remembers which render each release of a commit's preset came to. The next change's base is this head."""

from functools import cache
from pathlib import Path

from msgspec import Struct

import rules.model
from bot.layouts.layout import Layout
from bot.layouts.precedent import Played
from bot.layouts.site import Site
from bot.render.cache import digest, source_digest
from bot.render.renderer import Renderer
from rules.model.release import Plan, Release, ReleaseKey


class _Row(Struct, array_like=True):
    key: ReleaseKey
    # Two releases can declare the same one.
    parent: ReleaseKey | None
    entry: str
    is_reader: bool


class Record:
    """Empty for a commit that was never installed."""

    def __init__(self, layout: Layout, renderer: Renderer, preset: str) -> None:
        self._tree, self._renderer = layout.tree, renderer
        self._key = _key(layout, preset) if layout.is_repeatable else None
        rows = renderer.cache.get(self._key, list[_Row]) if self._key else None
        self._rows = {(row.key, row.parent): row for row in rows or ()}
        self.readers = {row.key for row in self._rows.values() if row.is_reader}

    def __bool__(self) -> bool:
        return bool(self._rows)

    def release_for(self, plan: Plan, site: Site) -> Release | None:
        row = self._rows.get((plan.key, plan.parent))
        render = self._renderer.recall(self._tree, row.entry) if row else None
        return site.release(plan, render) if render else None

    def write(self, played: Played) -> None:
        # After a limit, the next run may come to something else.
        if self._key and not self._rows and not self._renderer.has_hit_a_limit:
            rows = [
                _Row(key, release.parent, entry, key in played.readers)
                for key, release in played.preset.releases.items()
                if key not in played.stragglers and (entry := self._renderer.entry_of(release.render))
            ]
            self._renderer.cache.put(self._key, rows)


def is_known(layout: Layout, renderer: Renderer) -> bool:
    return all(Record(layout, renderer, setup.preset) for setup in layout.setups())


def _key(layout: Layout, preset: str) -> str:
    profile = layout.profile
    content = [layout.tree.fingerprint(each) for each in (profile.root_chart, profile.packages_folder)]
    return digest(_code_version(), profile, content, preset)


@cache
def _code_version() -> str:
    """The code that plays an install. The cache itself goes by the code that renders."""
    layouts, model = Path(__file__).parent, Path(rules.model.__file__).parent
    profiles = layouts.with_name("profiles")
    return source_digest([*layouts.glob("*.py"), *model.glob("*.py"), *profiles.glob("*.*")])

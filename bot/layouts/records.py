"""Remembers which render each release of a commit's preset came to. The next change's base is this head."""

from functools import cached_property

from msgspec import Struct

from bot.layouts.keys import entry_key
from bot.layouts.layout import Layout
from bot.layouts.precedent import Played
from bot.layouts.site import Site
from bot.render.renderer import Renderer
from rules.model.release import Plan, Release, ReleaseKey


class _Row(Struct, array_like=True):
    key: ReleaseKey
    # Two releases can declare the same one.
    parent: ReleaseKey | None
    entry: str
    is_reader: bool


# Presets share most plans, and so most releases. Each holds on to its plan, whose id is its key.
Made = dict[tuple[int, str], tuple[Release | None, Plan]]


class Record:
    """Empty for a commit that was never installed."""

    def __init__(self, layout: Layout, renderer: Renderer, preset: str, made: Made) -> None:
        self._renderer, self._made = renderer, made
        self._key = _key(layout, preset) if layout.is_repeatable else None
        self._rows = (renderer.cache.get(self._key, list[_Row]) if self._key else None) or []

    @cached_property
    def readers(self) -> set[ReleaseKey]:
        return {row.key for row in self._rows if row.is_reader}

    @cached_property
    def _by_key(self) -> dict[ReleaseKey, _Row]:
        return {row.key: row for row in self._rows}

    def __bool__(self) -> bool:
        return bool(self._rows)

    def release_for(self, plan: Plan, site: Site) -> Release | None:
        row = self._by_key.get(plan.key)
        if row is None or row.parent != plan.parent:
            return None
        if (key := (id(plan), row.entry)) not in self._made:
            render = self._renderer.recall(row.entry)
            self._made[key] = site.release(plan, render) if render else None, plan
        return self._made[key][0]

    def write(self, played: Played) -> None:
        # After a limit, the next run may come to something else.
        if self._key and not self._rows and not self._renderer.has_hit_a_limit:
            rows = [
                _Row(key, release.parent, entry, key in played.readers)
                for key, release in played.preset.releases.items()
                if key not in played.stragglers and (entry := self._renderer.entry_of(release.render))
            ]
            self._renderer.cache.put(self._key, rows)


def records_of(layout: Layout, renderer: Renderer) -> dict[str, Record]:
    made: Made = {}
    return {setup.preset: Record(layout, renderer, setup.preset, made) for setup in layout.setups()}


def _key(layout: Layout, preset: str) -> str:
    profile = layout.profile
    content = [layout.tree.fingerprint(each) for each in (profile.root_chart, profile.packages_folder)]
    return entry_key(profile, content, preset)

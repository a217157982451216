"""Renders the head as an upgrade over a cluster that runs the base."""

from collections.abc import Iterator
from concurrent.futures import Future
from functools import cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from bot.git.files import TreeFiles
from bot.git.tree import Tree
from bot.layouts.edits import Edits
from bot.layouts.live import LiveCluster
from bot.layouts.migrations import read_migrations
from bot.layouts.turns import finished
from bot.layouts.values import UnavailableValuesError, release_values
from bot.render.renderer import Renderer
from bot.render.traits import Traits
from bot.yaml11 import merge
from rules.diff.pairs import adds_nothing
from rules.model.change import Change
from rules.model.fields import mapping
from rules.model.kinds import HELM_RELEASE
from rules.model.pods import BUILT_IN_WORKLOADS
from rules.model.preset import Preset
from rules.model.release import Cause, Chart, Release, ReleaseKey, Render, Role
from rules.model.upgrade import Rehearsal, Upgrade

Started = Render | Future[Render] | None


class _Version(NamedTuple):
    """One side's version of a release."""

    tree: Tree
    preset: Preset
    release: Release
    chart: Chart


def _rehearsal(started: dict[str, Started]) -> Rehearsal:
    done = {name: finished(each) if each else None for name, each in started.items()}
    before, after, again, stored = map(done.get, ("before", "after", "again", "stored"))
    refusal = stored.failure if stored and not (after and after.failure) else None
    judged = refusal and refusal.cause in (Cause.REFUSED, Cause.BROKEN)
    return Rehearsal(before, after, again, refusal if judged else None)


class Stage:
    def __init__(self, old: Tree, new: Tree, edits: Edits, renderer: Renderer) -> None:
        self._old, self._new = old, new
        self._edits, self._renderer = edits, renderer
        self._started: dict[str, dict[ReleaseKey, dict[str, Started]]] = {}

    def start(self, bases: dict[str, Preset], heads: dict[str, Preset]) -> None:
        """The renders for each preset that both sides have, without waiting for any."""
        for label, head in heads.items():
            if label in bases and label not in self._started:
                self._started[label] = dict(self._start_preset(bases[label], head))

    def upgrade(self, change: Change, tip: Tree) -> Upgrade:
        self.start(change.base.presets, change.head.presets)
        moved_on = tip is not self._old
        return Upgrade(
            rehearsals=cache(self._rehearsals),
            tip_migrations=(
                read_migrations(TreeFiles(tip), change.head.profile) if moved_on else change.base.migrations
            ),
            released=_released(change, self._new),
        )

    def _rehearsals(self) -> dict[tuple[str, ReleaseKey], Rehearsal]:
        return {
            (label, key): _rehearsal(renders)
            for label, started in self._started.items()
            for key, renders in started.items()
            if renders
        }

    def _start_preset(self, base: Preset, preset: Preset) -> Iterator[tuple[ReleaseKey, dict[str, Started]]]:
        for release in preset.judged:
            if (was := base.releases.get(release.key)) is release:
                continue
            # The root chart is the slowest to render, and every option would render it twice more.
            skipped = release.role is Role.SPARE or (release.role is Role.ROOT and preset.option)
            failed = release.failure or (was and was.failure)
            if skipped or failed or not release.chart or adds_nothing(base, preset, release.key):
                continue
            before = _Version(self._old, base, was, was.chart) if was and was.chart else None
            after = _Version(self._new, preset, release, release.chart)
            if before is None or self._differ(before, after):
                yield release.key, self._start(base, before, after)

    def _differ(self, before: _Version, after: _Version) -> bool:
        inputs = [(each.chart, each.release.values, each.release.render.digests) for each in (before, after)]
        return inputs[0] != inputs[1] or self._edits.touch_chart(after.chart)

    def _start(self, base: Preset, before: _Version | None, after: _Version) -> dict[str, Started]:
        # What it waits for has been upgraded by then, and all else still runs the base.
        earlier = sorted(after.preset.ordering.before(after.release.key) & after.preset.releases.keys())
        running = base.releases | {key: after.preset.releases[key] for key in earlier}
        started = {}
        if any(map(self._sees_cluster, filter(None, (before, after)))):
            started["after"] = self._render(after, running, is_upgrade=before is not None)
            if before:
                started["before"] = self._render(before, base.releases)
        if any(
            each.volatile and (each.group, each.kind) in BUILT_IN_WORKLOADS for each in after.release.objects
        ):
            started["again"] = self._render(self._settled(after), after.preset.releases)
        plain = after.preset.unchanged.releases if after.preset.unchanged else {}
        if before and after.release.role is Role.APPLICATION and after.release.key not in plain:
            defaults = base.files.values(*before.chart.defaults)
            if defaults != after.preset.files.values(*after.chart.defaults):
                started["stored"] = self._render(after, running, stored=defaults)
        return started

    def _settled(self, version: _Version) -> _Version:
        """With the values that its parent passes once the parent's lookups find what the install made."""
        tree, preset, release, _ = version
        parent = preset.releases[release.parent] if release.parent and release.role is Role.NESTED else None
        if not (parent and parent.chart and parent.render.lookups):
            return version
        again = finished(
            self._render(_Version(tree, preset, parent, parent.chart), preset.releases) or Render()
        )
        for declared in again.matching(*HELM_RELEASE, *release.key):
            return version._replace(release=replace(release, values=mapping(declared.body, "spec", "values")))
        return version

    def _sees_cluster(self, version: _Version) -> bool:
        traits = self._renderer.traits(version.tree, version.chart, version.release.values)
        sees = isinstance(traits, Traits) and (traits.looks_up or traits.sees_upgrade)
        return sees or bool(version.release.render.unmet_capabilities)

    def _render(
        self,
        version: _Version,
        running: dict[ReleaseKey, Release],
        *,
        is_upgrade: bool = True,
        stored: dict[str, Any] | None = None,
    ) -> Started:
        tree, preset, release, chart = version
        try:
            values = release_values(release, LiveCluster(preset, preset.local, remote=False))
        except UnavailableValuesError:
            return None
        installed = (each for each in running.values() if each.role is not Role.SPARE)
        return self._renderer.start(
            tree,
            chart,
            release.target,
            merge(stored or {}, values),
            LiveCluster(preset, installed, remote=release.remote),
            preset.profile.kubernetes_version,
            is_upgrade=is_upgrade,
        )


def _released(change: Change, tree: Tree) -> dict[int, str]:
    old, new = change.base.migrations.scripts, change.head.migrations.scripts
    edited = [number for number in old.keys() & new.keys() if old[number].text != new[number].text]
    if not edited:
        return {}
    git, profile = tree.repository, change.head.profile
    tags = git.run("tag", "--list", "--sort=creatordate", "--", profile.upgrade.release_tags).text.split()
    places = [(n, tag, folder) for tag in tags for n in edited for folder in profile.migrations.folders]
    asked = "".join(f"refs/tags/{tag}:{folder}/{number}\n" for number, tag, folder in places)
    answers = git.run("cat-file", "--batch-check=%(objecttype)", stdin=asked.encode()).text.splitlines()
    found = [place for place, answer in zip(places, answers, strict=True) if answer == "blob"]
    return {number: tag for number, tag, _ in reversed(found)}

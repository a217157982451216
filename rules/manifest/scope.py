"""What a check has to look at. It is the same on both sides, or old faults would turn up as new or fixed."""

from collections.abc import Iterator

from rules.manifest.validation.fault import Fault
from rules.model.change import Change
from rules.model.kinds import CRD
from rules.model.manifest import Manifest
from rules.model.platform import Platform
from rules.model.preset import Preset
from rules.model.release import Release, ReleaseKey
from rules.rule import Side


class Scope:
    """Without a change, it is everything."""

    def __init__(self, change: Change | None) -> None:
        self._everything = change is None
        self._releases: set[ReleaseKey] = set()
        self._kinds: set[tuple[str, str]] = set()
        self._unchanged_crds: set[str] = set()
        # What the validator has found, which both sides share.
        self.faults: dict[tuple[str, ...], list[Fault]] = {}
        if change:
            # Another Flux, or a CRD that no chart renders, may judge any object differently.
            self._everything = not change.paths.isdisjoint(change.head.profile.manifest.given_crd_files)
            self._releases = {*_differing(change.base, change.head), *_differing(change.head, change.base)}
            old, new = (self._crds(platform) for platform in (change.base, change.head))
            self._unchanged_crds = old.keys() & new.keys()
            changed = (crd for digest, crd in {**old, **new}.items() if digest not in self._unchanged_crds)
            self._kinds = {(api.group, api.kind) for crd in changed for api in crd.serves}

    def has(self, release: Release) -> bool:
        return self._everything or release.key in self._releases

    def objects(self, preset: Preset) -> Iterator[tuple[Release, Manifest]]:
        """Those of each release that differs, and those whose CRD differs."""
        for release in preset.judged:
            if self.has(release):
                found = [each for each in release.objects if each.digest not in self._unchanged_crds]
            else:
                found = [each for kind in sorted(self._kinds) for each in release.render.of_kind(*kind)]
            yield from ((release, manifest) for manifest in found)

    def _crds(self, platform: Platform) -> dict[str, Manifest]:
        releases = (each for preset in platform.presets.values() for each in preset.judged if self.has(each))
        return {crd.digest: crd for release in releases for crd in release.render.of_kind(*CRD)}


def scope_of(side: Side) -> Scope:
    return side.change.derived(Scope) if side.change else Scope(None)


def _differing(platform: Platform, other: Platform) -> Iterator[ReleaseKey]:
    for preset in platform.presets.values():
        twins = counterpart.releases if (counterpart := other.counterpart(preset)) else {}
        for release in preset.judged:
            if not (twin := twins.get(release.key)) or twin.render.digests != release.render.digests:
                yield release.key


def identity(release: Release, manifest: Manifest) -> tuple[str, str, str]:
    """Names an object alike in every release of its chart, since one edit mends them all."""
    chart = release.chart.path if release.chart else ""
    return chart, manifest.kind, manifest.name.replace(release.target.name, "")

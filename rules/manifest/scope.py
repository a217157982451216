"""What a check has to look at. It is the same on both sides, or old faults would turn up as new or fixed."""

from collections.abc import Iterator

from rules.diff.pairs import Twins, edited_folders, placing, preset_pairs
from rules.manifest.validation.fault import Fault
from rules.model.change import Change
from rules.model.kinds import CRD
from rules.model.manifest import Manifest
from rules.model.platform import Platform
from rules.model.preset import Preset
from rules.model.profile.manifest import ManifestProfile
from rules.model.release import Release, ReleaseKey
from rules.rule import Side


class Scope:
    """Without a change, it is everything."""

    def __init__(self, change: Change | None) -> None:
        self.everything = change is None
        self._releases: set[ReleaseKey] = set()
        self._kinds: list[tuple[str, str]] = []
        self._unchanged_crds: set[str] = set()
        # None where any release's references may resolve differently.
        self._charts: set[str] | None = None
        self._followed: dict[Preset, list[Release]] = {}
        # What the validator has found, which both sides share.
        self.faults: dict[tuple[str, ...], list[Fault]] = {}
        if change:
            # Another Flux, or a CRD that no chart renders, may judge any object differently.
            self.everything = not change.paths.isdisjoint(change.head.profile.manifest.given_crd_files)
            unlike = [twins for pair in preset_pairs(change) for twins in pair.unlike]
            self._releases = {key for key, old, new in unlike if _output(old) != _output(new)}
            self._charts = _charts(change, unlike)
            old, new = (self._crds(platform) for platform in (change.base, change.head))
            self._unchanged_crds = old.keys() & new.keys()
            changed = (crd for digest, crd in {**old, **new}.items() if digest not in self._unchanged_crds)
            self._kinds = sorted({(api.group, api.kind) for crd in changed for api in crd.serves})

    def has(self, release: Release) -> bool:
        return self.everything or release.key in self._releases

    def followed(self, preset: Preset) -> list[Release]:
        """Those for which what their objects name can give a finding that is listed."""
        if preset not in self._followed:
            charts = self._charts
            self._followed[preset] = [
                each for each in preset.judged if charts is None or _chart_path(each) in charts
            ]
        return self._followed[preset]

    def objects(self, preset: Preset) -> Iterator[tuple[Release, Manifest]]:
        """Those of each release that differs, and those whose CRD differs."""
        for release in preset.judged:
            if self.has(release):
                found = [each for each in release.objects if each.digest not in self._unchanged_crds]
            elif self._kinds:
                found = [each for kind in self._kinds for each in release.render.of_kind(*kind)]
            else:
                continue
            yield from ((release, manifest) for manifest in found)

    def _crds(self, platform: Platform) -> dict[str, Manifest]:
        releases = (each for preset in platform.presets.values() for each in preset.judged if self.has(each))
        return {crd.digest: crd for release in releases for crd in release.render.of_kind(*CRD)}


def scope_of(side: Side) -> Scope:
    return side.change.derived(Scope) if side.change else Scope(None)


def _output(release: Release | None) -> frozenset[str] | None:
    return release.render.digests if release else None


def _charts(change: Change, unlike: list[Twins]) -> set[str] | None:
    """The charts that the change touches, unless it also changes what other releases find."""
    pairs, profile = preset_pairs(change), change.head.profile.manifest
    if any(not (pair.old and pair.new) or pair.old.malformed != pair.new.malformed for pair in pairs):
        return None
    if any(not (old and new) or _offer(old, profile) != _offer(new, profile) for _, old, new in unlike):
        return None
    charts = (each.chart for _, *sides in unlike for each in sides if each)
    return {"", *change.derived(edited_folders), *(chart.path for chart in charts if chart)}


def _offer(release: Release, profile: ManifestProfile) -> tuple[object, ...]:
    """All of a release that a reference from another one can depend on."""
    named = {
        (each.api_version, each.kind, each.namespace, each.name, each.hooks)
        for each in release.objects
        if each.kind in ("Service", "ServiceAccount") or profile.has_operator(each.group, each.kind)
    }
    services = [each.get("spec") for each in release.render.of_kind("", "Service")]
    return placing(release), release.failure, named, services


def identity(release: Release, manifest: Manifest) -> tuple[str, str, str]:
    """Names an object alike in every release of its chart, since one edit mends them all."""
    chart, name = name_in_chart(release, manifest.name)
    return chart, manifest.kind, name


def name_in_chart(release: Release, name: str) -> tuple[str, str]:
    """The chart, and the name without the release's own."""
    return _chart_path(release), name.replace(release.target.name, "")


def _chart_path(release: Release) -> str:
    return release.chart.path if release.chart else ""

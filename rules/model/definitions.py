"""Finds the CRDs that define a kind."""

from collections import defaultdict
from collections.abc import Iterable

from rules.model.kinds import CRD
from rules.model.manifest import Manifest
from rules.model.preset import Preset
from rules.model.release import Release

# By group and kind.
Definitions = dict[tuple[str, str], list[Manifest]]


def definitions(releases: Iterable[Release]) -> Definitions:
    found = defaultdict(list)
    for release in releases:
        for crd in release.render.of_kind(*CRD) if release.serves else ():
            for api in crd.serves[:1]:
                found[api.group, api.kind].append(crd)
    return dict(found)


def local_definitions(preset: Preset) -> Definitions:
    return preset.derived(_local)


def _local(preset: Preset) -> Definitions:
    plain = preset.unchanged
    if plain and not preset.lost_releases:
        twins = (plain.releases.get(each.key) for each in preset.judged)
        if not any(each and each.serves for each in (*preset.judged, *twins)):
            return local_definitions(plain)
    return definitions(preset.local)

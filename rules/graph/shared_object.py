"""Two releases render the same object.

Flux lets the later one take it over. Each upgrade then overwrites the other's version, and removing
either release deletes the object. Hooks and files in `crds/` belong to no release, and do not count.

Fails, in the charts of both `acme.certs` and `acme.dashboard`:

    kind: ClusterRole
    metadata: {name: reader}

Passes:

    kind: ClusterRole
    metadata: {name: {{ .Release.Name }}-reader}
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

from rules.manifest.scope import scope_of
from rules.model.derived import kept
from rules.model.manifest import VOLATILE, ObjectId
from rules.model.preset import Owned, Preset
from rules.model.release import Release, ReleaseKey, Render
from rules.rule import Level, Problem, Side, Victims, side_rule
from rules.words import quote


@side_rule("graph/shared-object")
def rule(side: Side) -> Iterator[Problem]:
    scope = scope_of(side)
    for preset in side.platform.presets.values():
        suspects = {each.key: each for each in preset.judged if scope.has(each)}
        for identity, owners in _namesakes(list(suspects.values()), preset).items():
            for one, other in combinations(sorted(owners), 2):
                if one in suspects or other in suspects:
                    yield Problem(
                        key=(one, other),
                        level=Level.WARNING,
                        message=f"{quote(one)} and {quote(other)} render the same objects. The later one "
                        "takes them over, and removing either release deletes them.",
                        help="Render each in one release only, or give them different names.",
                        location=owners[one if one in suspects else other].manifest.at(),
                        victims=Victims("They share", (str(identity),)),
                        releases=(one, other),
                        preset=preset,
                    )


def _namesakes(suspects: list[Release], preset: Preset) -> dict[ObjectId, dict[ReleaseKey, Owned]]:
    """`Preset.owners` identifies every object, which takes too long for each option of a check."""
    names = {name for release in suspects for name in _names(release.render)}
    holders = Counter(
        name for each in (preset.local if names else ()) for name in _names(each.render) & names
    )
    shared = {name for name, count in holders.items() if count > 1 and name and VOLATILE not in name}
    found: dict[ObjectId, dict[ReleaseKey, Owned]] = defaultdict(dict)
    for release in preset.local if shared else ():
        for manifest in release.objects if not shared.isdisjoint(_names(release.render)) else ():
            if manifest.name in shared and not (manifest.hooks or manifest.in_crds_folder):
                found[preset.identify(manifest)][release.key] = Owned(release, manifest)
    return found


@kept
def _names(render: Render) -> frozenset[str]:
    return frozenset(each.name for each in render.objects)

"""A HelmRelease that a chart renders waits for a HelmRelease that does not exist.

Flux waits for good, and so does the release that rendered it. A release that a tenant switches on
for itself belongs under `manifest.created` in `.cozybot.yaml`.

Fails, since a dependency is looked for in the HelmRelease's own namespace:

    dependsOn: [{name: certs}]

Passes:

    dependsOn: [{name: certs, namespace: acme-certs}]
"""

from collections.abc import Iterator
from difflib import get_close_matches

from rules.manifest.surroundings import installed
from rules.model.preset import Preset
from rules.model.release import ReleaseKey, Role
from rules.rule import Problem, Side, Victims, side_rule
from rules.words import quote


@side_rule("graph/missing-release")
def rule(side: Side) -> Iterator[Problem]:
    for around, release in installed(side):
        preset = around.preset
        for target, location, package in release.depends_on:
            if package or ((found := preset.releases.get(target)) and found.role is not Role.SPARE):
                continue
            # Between the components of a source, it is for graph/unknown-reference to say.
            between_components = release.role is Role.INSTALLED and release.package
            if between_components or preset.malformed or around.may_appear(release, "HelmRelease", *target):
                continue
            yield Problem(
                key=(target,),
                level=around.absence_level(certain=True),
                message=f"The HelmRelease {quote(target)} is a dependency, but is never created.",
                help=_advice(target, preset),
                location=location,
                victims=Victims("Flux never installs", (str(release),)),
                releases=(release.parent or preset.root.key,),
                preset=preset,
            )


def _advice(target: ReleaseKey, preset: Preset) -> str:
    keys = {each.key.name: each.key for each in preset.releases.values() if each.role is not Role.SPARE}
    if nearest := get_close_matches(target.name, keys, n=1, cutoff=0.85):
        return f"Did you mean {quote(keys[nearest[0]])}?"
    return "Create it wherever its dependants are created, or take it out of `dependsOn` there."

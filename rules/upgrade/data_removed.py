"""Something that holds data is removed or renamed.

Helm deletes what a release stops rendering, and a renamed object starts empty. This covers claims,
volumes, Namespaces, StatefulSets with claim templates, and the kinds in `upgrade.dataKinds`. It is a
warning where the data stays behind and nothing takes its place, and where a new script reads the
object but does nothing to it that can be seen.

Fails, in a StatefulSet with claim templates:

    name: {{ .Release.Name }}-server  # was {{ .Release.Name }}

Passes: the same for a Deployment, or with a migration that annotates the old object with
`helm.sh/resource-policy=keep`, or deletes it on purpose.
"""

from collections.abc import Iterator

from rules.model.preset import Owned
from rules.rule import Level
from rules.upgrade.handling import hazard_rule
from rules.upgrade.hazard import (
    Action,
    Hazard,
    Need,
    Remedy,
    by_release,
    chart_location,
    destroying,
    object_target,
    sparing,
)
from rules.upgrade.step import Step, holds_data, is_crd, is_kept
from rules.words import listing, quote


@hazard_rule("upgrade/data-removed", once_per_chart=True)
def rule(step: Step) -> Iterator[Hazard]:
    for release, objects in by_release(_holders(step, step.dropped)):
        fresh = [each.manifest for each in _holders(step, step.added) if each.release.key == release.key]
        message = f"{quote(release)} no longer renders objects that hold data."
        if fresh:
            message += f" In their place {listing(fresh, most=6)} would start empty."
        yield Hazard(
            key=(release.key,),
            message=message,
            lead="The upgrade abandons or deletes the data of",
            needs=[data_need(step, each, replaced=bool(fresh)) for each in objects],
            help="Keep the old names, with `fullnameOverride` if a vendored chart changed them. "
            "Otherwise keep the objects and move their data, or delete them on purpose.",
            location=fresh[0].at("metadata", "name") if fresh else chart_location(release),
            releases=(release,),
        )


def data_need(step: Step, owned: Owned, *, replaced: bool) -> Need:
    manifest = owned.manifest
    retention = manifest.get("spec", "persistentVolumeClaimRetentionPolicy", "whenDeleted")
    only_stranded = manifest.kind == "StatefulSet" and retention != "Delete" and not replaced
    level = Level.WARNING if is_kept(manifest) or only_stranded else Level.ERROR
    remedies = *sparing(step.old, owned), destroying(step.old, owned)
    return Need(str(manifest), level, remedies, Remedy(Action.READ, object_target(step.old, owned)))


def _holders(step: Step, objects: list[Owned]) -> list[Owned]:
    return [each for each in objects if not is_crd(each.manifest) and holds_data(step.old, each.manifest)]

"""The head drops a Package, a release or an application that running clusters keep.

Helm does not delete what has `helm.sh/resource-policy: keep`, and nothing deletes the instances of an
application that leaves the catalogue. They run on unmanaged, and stop reconciling once their chart is
gone.

Fails, where Packages are annotated to be kept: the root chart stops emitting `acme.dashboard`.

Passes: the same, with a migration that runs

    kubectl delete package acme.dashboard --ignore-not-found
"""

from collections.abc import Iterator

from rules.model.declarations import declaration
from rules.model.kinds import HELM_RELEASE, PACKAGE
from rules.model.location import Location
from rules.model.preset import Owned
from rules.model.release import Release, Role
from rules.rule import Level
from rules.upgrade.handling import hazard_rule
from rules.upgrade.hazard import (
    Action,
    Hazard,
    Need,
    Remedy,
    chart_location,
    deleting,
    parent_location,
    release_target,
    suspending,
)
from rules.upgrade.step import Step, is_kept
from rules.words import quote


@hazard_rule("upgrade/left-behind")
def rule(step: Step) -> Iterator[Hazard]:
    gone = [old for old, new, _ in step.releases.values() if old and not new]
    for owned in step.dropped:
        if (owned.manifest.group, owned.manifest.kind) in (PACKAGE, HELM_RELEASE) and is_kept(owned.manifest):
            yield _kept(step, owned, gone)
    for release in gone:
        # Where the definition stays too, the finding about its Package says so.
        if release.role is Role.APPLICATION and not _is_still_offered(step, release):
            yield _withdrawn(step, release)


def _kept(step: Step, owned: Owned, gone: list[Release]) -> Hazard:
    manifest, removal = owned.manifest, deleting(step.old, owned)
    releases = [
        e for e in gone if (found := declaration(step.old, e)) and found.manifest.digest == manifest.digest
    ]
    needs = [
        Need(
            f"release {each}", Level.WARNING, (removal, Remedy(Action.DELETE, release_target(step.old, each)))
        )
        for each in releases
    ]
    return Hazard(
        key=(manifest.kind, manifest.name),
        message=f"{quote(manifest)} is no longer rendered, but `helm.sh/resource-policy: keep` leaves it in "
        "running clusters.",
        lead="That orphans",
        needs=needs or [Need(str(manifest), Level.WARNING, (removal,))],
        help="Unless those clusters are meant to keep it, delete it.",
        location=_location(step, owned),
        releases=(owned.release,),
    )


def _withdrawn(step: Step, release: Release) -> Hazard:
    target = release_target(step.old, release)
    kind = target.instance.kind if target.instance else release.key.name
    remedies = (
        suspending(target)._replace(
            mentions=(kind,), caution="This only parks each instance. Convert it too."
        ),
        Remedy(Action.DELETE, target, (kind,)),
    )
    return Hazard(
        key=(kind,),
        message=f"The application {quote(kind)} leaves the catalogue, or its releases get other names.",
        lead="That orphans",
        needs=[Need(f"each {kind} that a tenant has", Level.WARNING, remedies)],
        help="Convert the instances, or delete them if their data is of no use.",
        location=parent_location(step.new, release),
        releases=(release,),
    )


def _is_still_offered(step: Step, release: Release) -> bool:
    """Whether its Package is only switched off, so that a cluster which has it still gets its charts."""
    return release.package not in step.new.packages and release.package in step.new.sources


def _location(step: Step, owned: Owned) -> Location:
    template = owned.manifest.template
    return Location(template) if step.new.files.texts([template]) else chart_location(owned.release)

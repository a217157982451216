"""A CRD is removed or replaced while a release still renders its kind.

The objects go with the CRD, and a release that has not changed does not make them again. Before
Kubernetes 1.34, server-side apply can even create them while the CRD is terminating, so the release
succeeds and loses them a moment later. It is a warning where a migration deletes the CRD and a
release brings it back.

Fails: the CRD of `Widget` moves from `templates/` to `crds/`, and another chart renders a `Widget`.

Passes: the same, with a migration that runs

    kubectl annotate crd widgets.acme.example helm.sh/resource-policy=keep
"""

from collections.abc import Iterator

from rules.model.change import Change
from rules.model.kinds import CRD
from rules.model.preset import Owned
from rules.rule import Level, Problem, change_rule
from rules.upgrade.crds import still_rendered, users
from rules.upgrade.handlers import migration_handlers
from rules.upgrade.handling import judged
from rules.upgrade.hazard import Hazard, Need, by_release, chart_location, sparing
from rules.upgrade.step import Step, is_crd, is_kept, steps
from rules.words import quote


@change_rule("upgrade/crd-in-use")
def rule(change: Change) -> Iterator[Problem]:
    yield from judged(change, [(step, hazard) for step in steps(change) for hazard in _deleted_by_helm(step)])
    for handler in migration_handlers(change):
        if names := set(handler.deleted_names(*CRD)):
            for step in steps(change):
                for owned in step.new.of_kind(*CRD):
                    if owned.manifest.name in names and users(step, owned.manifest):
                        yield _deleted_by_script(step, owned, handler.name)


def _deleted_by_helm(step: Step) -> Iterator[Hazard]:
    deleted = (each for each in step.dropped if is_crd(each.manifest) and not is_kept(each.manifest))
    for release, crds in by_release(each for each in deleted if users(step, each.manifest)):
        yield Hazard(
            key=(release.key,),
            message=f"{quote(release)} no longer has some CRDs among its templates."
            + still_rendered(step, [each.manifest for each in crds]),
            lead="Helm deletes",
            needs=[Need(each.manifest.name, Level.ERROR, sparing(step.old, each)) for each in crds],
            help="Stop rendering those objects first, or keep the CRDs.",
            location=chart_location(release),
            releases=(release,),
        )


def _deleted_by_script(step: Step, owned: Owned, handler: str) -> Problem:
    crd = owned.manifest
    return Problem(
        key=(crd.name, handler),
        level=Level.WARNING,
        message=f"{handler.capitalize()} deletes the CRD {quote(crd.name)}.{still_rendered(step, [crd])}",
        help="Wait until the CRD is gone, and make sure that each of those releases is upgraded afterwards.",
        location=crd.at(),
        releases=(owned.release.key,),
        preset=step.new,
    )

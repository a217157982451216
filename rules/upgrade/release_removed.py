"""A release is removed, renamed or moved to another namespace, and so is uninstalled.

Helm knows a release by its name and namespace. After a rename the old one is uninstalled while the
new one installs, and takes with it objects that both render. A rename is an error, and so is a
removal that deletes data or CRDs. Any other removal is a warning: a cluster whose HelmRelease has lost
its owner, or is older than that owner, keeps it with no chart to reconcile.

Fails, in a PackageSource:

    install:
      namespace: acme-web  # was acme-dashboard

Passes: the same, with a migration that suspends the old HelmRelease before it deletes it, or deletes
its history. Deleting the HelmRelease alone uninstalls it, which settles only a removal.
"""

from collections.abc import Iterator

from rules.model.preset import Owned
from rules.model.release import Release
from rules.rule import Level
from rules.upgrade.crds import still_rendered
from rules.upgrade.data_removed import data_need
from rules.upgrade.handling import hazard_rule
from rules.upgrade.hazard import (
    Action,
    Hazard,
    Need,
    Remedy,
    destroying,
    forgetting,
    parent_location,
    release_target,
    suspending,
)
from rules.upgrade.step import Step, holds_data, is_crd, is_kept
from rules.words import quote


@hazard_rule("upgrade/release-removed")
def rule(step: Step) -> Iterator[Hazard]:
    for old, _, _ in step.releases.values():
        if old and step.is_uninstalled(old):
            yield _hazard(step, old, _renamed(step, old))


def _hazard(step: Step, old: Release, new: Release | None) -> Hazard:
    target = release_target(step.old, old)
    # An uninstall goes by the release's history, so annotating a live object does not keep it.
    spares = suspending(target), forgetting(step.old, old)
    # Deleting the HelmRelease is that very uninstall. It shows that a removal is meant, and saves nothing.
    ends = () if new else (Remedy(Action.DELETE, target),)
    deleted = [Owned(old, each) for each in old.objects if not (each.hooks or is_kept(each))]
    needs = []
    for owned in deleted:
        if holds_data(step.old, owned.manifest):
            need = data_need(step, owned, replaced=new is not None)
            needs.append(need._replace(remedies=(*spares, *ends, destroying(step.old, owned))))
        elif step.successor(owned):
            needs.append(Need(str(owned.manifest), Level.WARNING, (*ends, *spares)))
    if not (new or needs):
        return _leftover(step, old, (*ends, *spares))
    if new:
        needs.append(Need(f"release {old.target}", Level.ERROR, spares))
    what = f"becomes {quote(new.target if new.target != old.target else new)}" if new else "is removed"
    crds = [each.manifest for each in deleted if is_crd(each.manifest)]
    return Hazard(
        key=(old.key,),
        message=f"Release {quote(old)} {what}, so the old one is uninstalled.{still_rendered(step, crds)}",
        lead="That deletes",
        needs=needs,
        help="Keep the release's name and namespace, or suspend its HelmRelease and then delete it, which "
        "leaves its objects in place.",
        location=new.location if new else parent_location(step.new, old),
        releases=(old, new) if new else (old,),
    )


def _leftover(step: Step, old: Release, remedies: tuple[Remedy, ...]) -> Hazard:
    return Hazard(
        key=(old.key,),
        message=f"Release {quote(old)} is removed, but a HelmRelease that has lost its owner, or is older "
        "than that owner, is not deleted with it.",
        lead="Such a cluster has no chart to reconcile",
        needs=[Need(f"release {old.target}", Level.WARNING, remedies)],
        help="It holds no data. Delete its HelmRelease before the upgrade.",
        location=parent_location(step.new, old),
        releases=(old,),
    )


def _renamed(step: Step, old: Release) -> Release | None:
    """The new release that has its HelmRelease, its Helm name or its chart."""
    for was, new, _ in step.releases.values():
        if new and not (was and step.is_upgraded(was)) and (new.role, new.remote) == (old.role, old.remote):
            same_chart = new.chart and old.chart and new.chart.path == old.chart.path
            if new.key == old.key or new.target == old.target or (same_chart and new.parent == old.parent):
                return new
    return None

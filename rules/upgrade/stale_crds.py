"""A chart's `crds/` changes in a release that never upgrades them.

Helm installs that folder once. Running clusters keep the old CRDs and never get the new ones, so the
upgraded controller writes fields that are pruned or refused. Changed descriptions do not count.
Under a switch of a vendored chart it is a note.

Fails: a field is added in `crds/certificates.yaml`.

Passes: the same, with a pre-upgrade hook that applies the CRDs, or with

    install:
      upgradeCRDs: CreateReplace
"""

from collections.abc import Iterator
from typing import Any

from rules.model.declarations import flux_setting
from rules.model.manifest import Manifest
from rules.model.release import Role
from rules.rule import Level, Patch
from rules.upgrade.crds import is_applied
from rules.upgrade.handling import hazard_rule
from rules.upgrade.hazard import Action, Hazard, Need, Remedy, by_release, object_target
from rules.upgrade.step import Step, is_crd
from rules.vendored import weighed
from rules.words import quote


@hazard_rule("upgrade/stale-crds")
def rule(step: Step) -> Iterator[Hazard]:
    changed = [
        new
        for old, new in step.updated
        if not is_applied(new) and is_crd(new.manifest) and step.once(_differ, old.manifest, new.manifest)
    ]
    added = [
        new
        for new in step.added
        if not is_applied(new) and is_crd(new.manifest)
        if flux_setting(step.new, new.release, "upgrade", "crds") != "Create"
    ]
    for release, crds in by_release([*changed, *added]):
        # Nothing is known of the HelmRelease that would install a spare chart.
        if release.key not in step.old.releases or release.role is Role.SPARE:
            continue
        packaged = release.role is Role.INSTALLED and release.package
        setting = "install.upgradeCRDs" if packaged else "spec.upgrade.crds"
        patch = Patch(release.location.at(*setting.split(".")), "CreateReplace") if packaged else None
        yield Hazard(
            key=(release.key,),
            message=f"`crds/` changes in {quote(release)}, which never upgrades that folder.",
            lead="Running clusters miss the change to",
            needs=[
                Need(
                    each.manifest.name,
                    weighed(Level.WARNING, step.new, each.manifest.at()),
                    (Remedy(Action.APPLY, object_target(step.new, each)),),
                )
                for each in crds
            ],
            help=f"Set `{setting}` to `CreateReplace`, or apply the CRDs in a pre-upgrade hook.",
            location=release.location,
            releases=(release,),
            patch=patch,
        )


def _differ(old: Manifest, new: Manifest) -> bool:
    return _differs(old.get("spec"), new.get("spec"))


def _differs(old: Any, new: Any) -> bool:
    if old == new:
        return False
    if isinstance(old, dict) and isinstance(new, dict):
        return any(
            _differs(old.get(key), new.get(key))
            for key in old.keys() | new.keys()
            if key != "description" or not isinstance(old.get(key) or new.get(key), str)
        )
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return any(map(_differs, old, new))
    return True

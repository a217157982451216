"""A field changes that the API server does not let change.

The upgrade fails, and fails again at each retry. This covers selectors, a StatefulSet's claim
templates, a Job's template, `roleRef`, the fixed fields of storage, Services and Secrets, immutable
ConfigMaps, a CRD's scope, fields under `self == oldSelf`, and a strategy that becomes `Recreate`.

Hooks are made anew each time, and so is a Job that is gone by then. With `spec.upgrade.force` this is
a warning: forcing replaces an object in place, which the server refuses alike.

Fails, in a Deployment that the base has:

    selector:
      matchLabels: {app: dashboard, tier: web}  # was {app: dashboard}

Passes: the same, with a migration or a pre-upgrade hook that runs

    kubectl delete deployment dashboard -n acme-dashboard --ignore-not-found
"""

from collections.abc import Iterator

from rules.model.declarations import flux_setting
from rules.model.definitions import local_definitions
from rules.model.location import Pointer, dotted
from rules.model.manifest import Manifest
from rules.model.preset import Owned
from rules.model.release import ReleaseKey
from rules.rule import Level
from rules.upgrade.crds import is_applied
from rules.upgrade.fixed_fields import FIXED, frozen_fields, refused_fields, stuck_strategy
from rules.upgrade.handling import hazard_rule
from rules.upgrade.hazard import Action, Hazard, Need, Remedy, by_release, deleting, object_target
from rules.upgrade.schemas import version_schema
from rules.upgrade.step import Step, holds_data
from rules.words import quote


@hazard_rule("upgrade/immutable-field", once_per_chart=True)
def rule(step: Step) -> Iterator[Hazard]:
    found: dict[tuple[ReleaseKey, Manifest], tuple[Owned, Pointer, Need]] = {}
    for old, new in step.updated:
        if step.is_upgraded(old.release) and is_applied(new):
            for pointer, need in _needs(step, old, new):
                if not _is_made_anew(step, old):
                    found[new.release.key, new.manifest] = new, pointer, need
    for release, objects in by_release(new for new, _, _ in found.values()):
        needs = [found[release.key, each.manifest][2] for each in objects]
        message = f"The API server refuses the upgrade of {quote(release)}."
        if any(need.remedies[0].action is Action.PATCH for need in needs):
            message += " Server-side apply keeps a defaulted `rollingUpdate`, which the new strategy forbids."
        if flux_setting(step.new, release, "upgrade", "force"):
            message += " `upgrade.force` replaces an object in place, and does not recreate it."
            needs = [need._replace(level=Level.WARNING) for need in needs]
        holder = any(holds_data(step.old, each.manifest) for each in objects)
        yield Hazard(
            key=(release.key,),
            message=message,
            lead="It cannot change",
            needs=needs,
            help="Keep the old value, or clear the way: delete the object so that Helm makes it anew, "
            "or patch a strategy." + (" Mind the data that it holds." if holder else ""),
            location=objects[0].manifest.at(*found[release.key, objects[0].manifest][1]),
            releases=(release,),
        )


def _needs(step: Step, old: Owned, new: Owned) -> Iterator[tuple[Pointer, Need]]:
    was, now = old.manifest, new.manifest
    if fields := _refused(step, was, now):
        # Its pods go on running, and the new StatefulSet takes them over as long as it selects them.
        orphan = now.kind == "StatefulSet" and ("spec", "selector") not in fields
        remedy = deleting(step.old, old, *["--cascade=orphan"] * orphan)
        if holds_data(step.old, was) and now.kind != "StatefulSet":
            remedy = remedy._replace(caution="This deletes its data. Save that first.")
        yield fields[0], Need(f"{' and '.join(map(dotted, fields))} of {now}", Level.ERROR, (remedy,))
    elif (
        now.group == "apps"
        and (field := stuck_strategy(now.group, now.kind, was.body, now.body))
        and flux_setting(step.new, new.release, "upgrade", "serverSideApply") != "disabled"
    ):
        strategy = now.get(*field)
        patch = f'{{"spec":{{"{field[1]}":{{"type":"{strategy}","rollingUpdate":null}}}}}}'
        target = object_target(step.old, old)
        remedy = Remedy(Action.PATCH, target, (str(field[1]),), ("--type=merge", "-p", patch))
        subject = f"{dotted(field)} of {now} to {strategy}"
        yield field, Need(subject, Level.ERROR, (remedy, deleting(step.old, old)))


def _refused(step: Step, old: Manifest, new: Manifest) -> list[Pointer]:
    if (new.group, new.kind) in FIXED:
        return step.once(_fixed, old, new)
    crds = local_definitions(step.new).get((new.group, new.kind)) if "." in new.group else None
    if not crds or old.api_version != new.api_version or not step.once(_freezes, crds[-1]):
        return []
    return step.once(_frozen, crds[-1], old, new)


def _fixed(old: Manifest, new: Manifest) -> list[Pointer]:
    return list(refused_fields(new.group, new.kind, old.body, new.body))


def _freezes(crd: Manifest) -> bool:
    return b"oldSelf" in crd.json


def _frozen(crd: Manifest, old: Manifest, new: Manifest) -> list[Pointer]:
    return list(frozen_fields(version_schema(crd, new.api_version.rpartition("/")[2]), old.body, new.body))


def _is_made_anew(step: Step, old: Owned) -> bool:
    """A name can differ at each upgrade although every render here has the same one."""
    manifest = old.manifest
    # Unlike Helm's, a Kustomization's `force` deletes the object and makes it anew.
    new = step.new.releases.get(old.release.key)
    forced = new and flux_setting(step.new, new, "force") and not holds_data(step.old, manifest)
    if forced or ("metadata", "name") in manifest.volatile:
        return True
    if (manifest.group, manifest.kind) != ("batch", "Job"):
        return False
    source = step.old.files.texts([manifest.template]).get(manifest.template, "")
    return manifest.get("spec", "ttlSecondsAfterFinished") is not None or ".Release.Revision" in source

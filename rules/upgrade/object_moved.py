"""An object moves to another release, and nothing hands it over.

The new release adopts it, but the old one deletes it as something that it no longer renders. That is
an error where the object holds data or is a CRD, and where the old release upgrades last, since
nothing then brings the object back. It is an error too where Flux is told not to take ownership.

Fails: a CRD's template moves from the chart `engine` to the chart `certs`.

Passes: the same, with a migration that runs

    kubectl annotate crd widgets.acme.example --overwrite \\
      helm.sh/resource-policy=keep meta.helm.sh/release-name=certs
"""

from collections.abc import Iterator

from rules.model.declarations import flux_setting
from rules.model.preset import Owned
from rules.model.release import ReleaseKey
from rules.model.upgrade import ownership
from rules.rule import Level
from rules.upgrade.crds import still_rendered
from rules.upgrade.handling import hazard_rule
from rules.upgrade.hazard import Action, Hazard, Need, Remedy, deleting, object_target, sparing
from rules.upgrade.step import ObjectPair, Step, holds_data, is_crd, is_kept
from rules.words import quote


@hazard_rule("upgrade/object-moved")
def rule(step: Step) -> Iterator[Hazard]:
    moves: dict[tuple[ReleaseKey, ReleaseKey], list[tuple[ObjectPair, Level]]] = {}
    for pair in step.moved:
        if level := _level(step, *pair):
            moves.setdefault((pair.old.release.key, pair.new.release.key), []).append((pair, level))
    for key, pairs in moves.items():
        old, new = pairs[0][0]
        outcome = (
            "The new release refuses to take over what is not its own."
            if _refuses_strangers(step, new)
            else "The old release deletes them as it upgrades, even once the new one has taken them over."
        )
        crds = [pair.old.manifest for pair, _ in pairs if is_crd(pair.old.manifest)]
        yield Hazard(
            key=key,
            message=f"Objects move from {quote(old.release)} to {quote(new.release)} without their "
            f"ownership. {outcome}{still_rendered(step, crds)}",
            lead="This hits",
            needs=[Need(str(pair.old.manifest), level, _handover(step, *pair)) for pair, level in pairs],
            help="Annotate each with its new release and with `helm.sh/resource-policy=keep`.",
            location=new.manifest.at(),
            releases=(old.release, new.release),
        )


def _handover(step: Step, old: Owned, new: Owned) -> tuple[Remedy, ...]:
    annotations = ownership(new.release.key, new.release.target)["annotations"]
    marks = tuple(f"{key}={value}" for key, value in annotations.items())
    adopting = Remedy(Action.ADOPT, object_target(step.old, old), arguments=marks)
    disposable = () if holds_data(step.old, old.manifest) else (deleting(step.old, old),)
    # Keeping it is no help where the new release will not take it.
    kept = () if _refuses_strangers(step, new) else sparing(step.old, old)
    return adopting, *kept, *disposable


def _level(step: Step, old: Owned, new: Owned) -> Level | None:
    before = step.new.ordering.before
    old_first, new_first = (
        old.release.key in before(new.release.key),
        new.release.key in before(old.release.key),
    )
    if is_kept(old.manifest):
        return Level.ERROR if _refuses_strangers(step, new) and not new.manifest.in_crds_folder else None
    if new_first and is_kept(new.manifest) and not new.manifest.in_crds_folder:
        return None
    if new_first or holds_data(step.old, old.manifest):
        return Level.ERROR
    # Deleted first and made again afterwards, it is only gone for a moment.
    return Level.NOTE if old_first else Level.WARNING


def _refuses_strangers(step: Step, new: Owned) -> bool:
    action = "upgrade" if new.release.key in step.old.releases else "install"
    return bool(flux_setting(step.new, new.release, action, "disableTakeOwnership"))

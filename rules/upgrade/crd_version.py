"""A CRD loses a version that it stored or served.

The API server refuses a CRD without a version that `status.storedVersions` lists, so dropping the
base's storage version is an error. A version that was only served is a warning: its clients break,
and an older cluster may still list it as stored.

Fails:

    versions:
    - {name: v2, served: true, storage: true}  # was v1

Passes:

    versions:
    - {name: v1, served: true, storage: false}
    - {name: v2, served: true, storage: true}
"""

from collections.abc import Iterator

from rules.model.manifest import dig
from rules.rule import Level
from rules.upgrade.crds import applied_crds
from rules.upgrade.handling import hazard_rule
from rules.upgrade.hazard import Action, Hazard, Need, Remedy, by_release, deleting, object_target
from rules.upgrade.schemas import versions
from rules.upgrade.step import ObjectPair, Step
from rules.words import quote

_CAUTION = "First rewrite every object, so that it is stored in the version that stays."


@hazard_rule("upgrade/crd-version", once_per_chart=True)
def rule(step: Step) -> Iterator[Hazard]:
    found = {pair.new.manifest: (pair.new, list(_needs(step, pair))) for pair in applied_crds(step)}
    for release, crds in by_release(new for new, needs in found.values() if needs):
        yield Hazard(
            key=(release.key,),
            message=f"CRDs of {quote(release)} lose versions. The API server refuses to drop one that it has "
            "stored objects in, and clients of any other get errors.",
            lead="That concerns",
            needs=[need for each in crds for need in found[each.manifest][1]],
            help="Keep the version for one more release. To drop it, first rewrite every object in a version "
            "that stays, and take it out of `status.storedVersions`.",
            location=crds[0].manifest.at("spec", "versions"),
            releases=(release,),
        )


def _needs(step: Step, pair: ObjectPair) -> Iterator[Need]:
    now = versions(pair.new.manifest)
    for name, version in versions(pair.old.manifest).items():
        refused = version.get("storage") and name not in now
        if refused or (version.get("served") and not dig(now, name, "served")):
            stored = next((each for each in now if now[each].get("storage")), "")
            patch = (
                "--subresource=status",
                "--type=merge",
                "-p",
                f'{{"status":{{"storedVersions":["{stored}"]}}}}',
            )
            remedy = Remedy(
                Action.PATCH, object_target(step.old, pair.old), ("storedVersions",), patch, _CAUTION
            )
            yield Need(
                f"{'stored' if refused else 'served'} version {name} of {pair.old.manifest.name}",
                Level.ERROR if refused else Level.WARNING,
                (remedy, deleting(step.old, pair.old)),
            )

"""A release stops rendering a CRD.

Helm deletes the CRD, and Kubernetes deletes every object of its kind. That also happens when the file
moves from `templates/` to `crds/`. It is a warning where the CRD is only left behind, as one in
`crds/` or with `helm.sh/resource-policy: keep` is.

Fails: `templates/widgets-crd.yaml` is deleted.

Passes: the same, with a migration that keeps the CRD, or deletes it on purpose:

    kubectl delete crd widgets.acme.example --ignore-not-found
"""

from collections.abc import Iterator

from rules.model.definitions import local_definitions
from rules.model.preset import Owned
from rules.rule import Level
from rules.upgrade.crds import users
from rules.upgrade.handling import hazard_rule
from rules.upgrade.hazard import Hazard, Need, by_release, chart_location, deleting, destroying, sparing
from rules.upgrade.step import Step, is_crd, is_kept
from rules.words import quote


@hazard_rule("upgrade/crd-removed", once_per_chart=True)
def rule(step: Step) -> Iterator[Hazard]:
    # One whose kind is still rendered is upgrade/crd-in-use's to report.
    unused = [each for each in step.dropped if is_crd(each.manifest) and not users(step, each.manifest)]
    for release, crds in by_release(each for each in unused if not is_kept(each.manifest)):
        yield Hazard(
            key=(release.key,),
            message=f"{quote(release)} no longer has some CRDs among its templates.",
            lead="Helm deletes them, and with them every object of",
            needs=[
                Need(each.manifest.name, Level.ERROR, (*sparing(step.old, each), destroying(step.old, each)))
                for each in crds
            ],
            help="Keep each CRD until its objects are converted, or delete it on purpose.",
            location=chart_location(release),
            releases=(release,),
        )
    left = (each for each in unused if is_kept(each.manifest) and not _is_still_defined(step, each))
    for release, crds in by_release(left):
        yield Hazard(
            key=(release.key, "kept"),
            message=f"{quote(release)} no longer has some CRDs, which Helm does not delete.",
            lead="Running clusters are left with",
            needs=[Need(each.manifest.name, Level.WARNING, (deleting(step.old, each),)) for each in crds],
            help="Delete each once nothing needs its objects.",
            location=chart_location(release),
            releases=(release,),
        )


def _is_still_defined(step: Step, crd: Owned) -> bool:
    """Whether another release in its cluster has had it all along."""
    return not crd.release.remote and any(
        (api.group, api.kind) in local_definitions(step.new) for api in crd.manifest.serves
    )

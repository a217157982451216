"""What the rules about CRDs share."""

from collections.abc import Iterator

from rules.model.manifest import Manifest
from rules.model.preset import Owned
from rules.upgrade.step import ObjectPair, Step, is_crd
from rules.words import listing

# From this minor on, server-side apply creates no object while its CRD is terminating.
_GUARDS_TERMINATING_CRDS = 34


def is_applied(new: Owned) -> bool:
    """Whether an upgrade writes the object at all."""
    return not new.manifest.in_crds_folder or new.release.upgrades_crds


def kubernetes_minor(step: Step) -> int:
    return int(step.new.profile.kubernetes_version.split(".")[1])


def applied_crds(step: Step) -> Iterator[ObjectPair]:
    return (pair for pair in step.updated if is_crd(pair.new.manifest) and is_applied(pair.new))


def users(step: Step, crd: Manifest) -> list[Owned]:
    """The objects of the CRD's kind that the head renders."""
    kinds = {(api.group, api.kind) for api in crd.serves}
    return [owned for kind in kinds for owned in step.rendered.get(kind, ())]


def still_rendered(step: Step, crds: list[Manifest]) -> str:
    """Sentences on the objects that go with these CRDs although the head wants them, if there are any."""
    releases = sorted({owned.release.key for crd in crds for owned in users(step, crd)})
    if not releases:
        return ""
    sentences = f" Objects that are deleted with a CRD are still rendered by {listing(releases, most=5)}."
    version = step.new.profile.kubernetes_version
    if kubernetes_minor(step) < _GUARDS_TERMINATING_CRDS:
        sentences += (
            f" On Kubernetes {version}, server-side apply can even create them while the CRD is terminating, "
            "so a release can succeed and then lose them (kubernetes/kubernetes#132467)."
        )
    return sentences

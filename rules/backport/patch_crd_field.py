"""A patch release would remove a field from a CRD.

The API server prunes that field from each stored object at its next write, and going back to the release
before does not bring the value back.

Fails, on a release branch:

    properties:
      size: {type: string}
    - tier: {type: string}

Passes:

    properties:
      size: {type: string}
    + class: {type: string}
"""

from collections.abc import Iterator

from rules.backport.patch import patched_branch
from rules.diff.pairs import changed_objects, preset_pairs
from rules.model.change import Change
from rules.model.kinds import CRD
from rules.model.manifest import Manifest
from rules.rule import Level, Problem, change_rule
from rules.upgrade.schemas import REMOVED, narrowings, version_schema, versions
from rules.words import listing, quote


@change_rule("backport/patch-crd-field")
def rule(change: Change) -> Iterator[Problem]:
    if not (branch := patched_branch(change)):
        return
    crds = {
        (old.digest, new.digest): (key, old, new)
        for pair in preset_pairs(change)
        for key, before, after in pair.changed
        for old, new in changed_objects(before, after)
        if old and new and new.kind == CRD[1]
    }
    losses = [(key, new, fields) for key, old, new in crds.values() if (fields := _removed_fields(old, new))]
    if losses:
        key, crd, fields = losses[0]
        others = sorted({each.name for _, each, _ in losses} - {crd.name})
        more = f" Fields go from {listing(others, most=4)} too." if others else ""
        yield Problem(
            key=(),
            level=Level.WARNING,
            message=f"A patch release of {quote(branch)} would remove {listing(fields, most=4)} "
            f"from the CRD {quote(crd.name)}.{more}",
            help="Keep those fields on that branch, and leave their removal to the next minor release.",
            location=crd.at(),
            releases=(key,),
        )


def _removed_fields(old: Manifest, new: Manifest) -> list[str]:
    found = (
        each
        for name in versions(old)
        for each in narrowings(version_schema(old, name), version_schema(new, name))
    )
    return sorted({".".join(each.path) for each in found if each.how == REMOVED})

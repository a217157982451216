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
from typing import Any

from rules.backport.patch import patched_branch
from rules.diff.pairs import changed_objects, preset_pairs
from rules.model.change import Change
from rules.model.location import Pointer, dotted
from rules.model.manifest import Manifest, dig, mappings, text
from rules.rule import Level, Problem, change_rule
from rules.words import listing, quote


@change_rule("backport/patch-crd-field")
def rule(change: Change) -> Iterator[Problem]:
    if not (branch := patched_branch(change)):
        return
    crds = {
        (old.digest, new.digest): (key, old, new)
        for pair in preset_pairs(change)
        for key, before, after in pair.releases()
        for old, new in changed_objects(before, after)
        if old and new and new.kind == "CustomResourceDefinition"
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
    before, after = (
        {
            text(each, "name"): dig(each, "schema", "openAPIV3Schema")
            for _, each in mappings(crd.get("spec"), "versions")
        }
        for crd in (old, new)
    )
    return sorted(
        {dotted(path) for name in before.keys() & after.keys() for path in _gone(before[name], after[name])}
    )


def _gone(old: Any, new: Any, path: Pointer = ()) -> Iterator[Pointer]:
    if not isinstance(old, dict) or not isinstance(new, dict):
        return
    keeps_unknown = new.get("x-kubernetes-preserve-unknown-fields") or new.get("additionalProperties")
    for name, schema in properties.items() if isinstance(properties := old.get("properties"), dict) else ():
        if (kept := dig(new, "properties", name)) is not None:
            yield from _gone(schema, kept, (*path, name))
        elif not keeps_unknown:
            yield (*path, name)
    for nested in "items", "additionalProperties":
        yield from _gone(old.get(nested), new.get(nested), path)

"""A CRD loses a field, or validates one more strictly.

A stored value of a removed field is pruned without a word at the object's next write, and a stricter
rule can refuse that write. From Kubernetes 1.30 a new bound, pattern or CEL rule spares a stored value
until it is edited, so those alone are a note. So is a field that a vendored chart's CRD loses, if the
base renders no object that has it. `status` is left out. There is one finding for each chart, with one
entry for each CRD.

Fails:

    properties:
      host: {type: string}  # `days` was here too

Passes: a new optional field, or a migration that patches the objects and names the removed one.
"""

from collections.abc import Iterator
from typing import Any

from rules.model.manifest import Manifest, dig
from rules.model.preset import Owned
from rules.rule import Level
from rules.upgrade.crds import applied_crds, kubernetes_minor
from rules.upgrade.handling import hazard_rule
from rules.upgrade.hazard import Hazard, Need, Target, by_release, converting
from rules.upgrade.schemas import (
    EACH,
    REMOVED,
    REQUIRED,
    Narrowing,
    narrowings,
    schema_at,
    version_schema,
    versions,
)
from rules.upgrade.step import Step
from rules.vendored import is_vendored
from rules.words import quote

MOST_SHOWN = 4
# From this minor on, validation passes over the values that a write leaves as they are.
_RATCHETS = 30


@hazard_rule("upgrade/crd-schema", once_per_chart=True)
def rule(step: Step) -> Iterator[Hazard]:
    found = {
        new.manifest: (new, step.once(_losses, old.manifest, new.manifest)) for old, new in applied_crds(step)
    }
    for release, crds in by_release(new for new, losses in found.values() if losses and new.manifest.serves):
        yield Hazard(
            key=(release.key,),
            message=f"CRDs of {quote(release)} take less than they did. At an object's next write a removed "
            "field is pruned, and a stricter rule can refuse the write.",
            lead="See",
            needs=[_need(step, each, found[each.manifest][1]) for each in crds],
            help="If stored objects can have such values, keep the fields or convert the objects.",
            location=crds[0].manifest.at("spec", "versions"),
            releases=(release,),
        )


def _losses(old: Manifest, new: Manifest) -> list[Narrowing]:
    """Removals first, and those near the top first among them."""
    found = {
        each
        for version in versions(old)
        for schema in [version_schema(new, version)]
        for each in narrowings(version_schema(old, version), schema)
        if not _in_status(version_schema(old, version), each.path)
        if each.how != REQUIRED or dig(schema_at(schema, each.path), "default") is None
    }
    return sorted(found, key=lambda each: (each.how != REMOVED, each.is_constraint, len(each.path), each))


def _in_status(schema: Any, path: tuple[str, ...]) -> bool:
    """That of the object, or of one that it embeds, such as a claim's template."""
    return any(
        step == "status" and (depth == 0 or schema_at(schema, (*path[:depth], "spec")) is not None)
        for depth, step in enumerate(path)
    )


def _has(value: Any, path: tuple[str, ...]) -> bool:
    if not path or not isinstance(value, dict | list):
        return not path and value is not None
    items = value.values() if isinstance(value, dict) else value
    return any(_has(each, path[1:]) for each in (items if path[0] == EACH else [dig(value, path[0])]))


def _need(step: Step, owned: Owned, losses: list[Narrowing]) -> Need:
    crd = owned.manifest
    more = f"; {len(losses) - MOST_SHOWN} more" if len(losses) > MOST_SHOWN else ""
    api = crd.serves[0]
    objects = Target(api.group, api.kind, EACH if api.namespaced else "", EACH, {}, plural=api.plural)
    stored = [each.manifest.body for each in step.old.of_kind(api.group, api.kind)]

    def is_harmless(loss: Narrowing) -> bool:
        if loss.how == REMOVED and is_vendored(crd.template, owned.release):
            return not any(_has(body, loss.path) for body in stored)
        return loss.is_constraint and kubernetes_minor(step) >= _RATCHETS

    return Need(
        f"{crd.name}: {'; '.join(map(str, losses[:MOST_SHOWN]))}{more}",
        Level.NOTE if all(map(is_harmless, losses)) else Level.WARNING,
        (converting(objects, losses[0]),),
    )

"""An object does not fit Kubernetes' schema for its kind, or the platform's own CRD.

That is an unknown or misplaced field, a wrong type, a missing or invalid value, a repeated entry in
a keyed list, a bad name or label, or a workload whose selector or mounts do not match its pods.
Under server-side apply the API server rejects the object, and the release fails. A field that it
only drops is a warning, as every unknown field is with a Flux older than 2.8. So is a value that a
mutating webhook may mend. A CRD's formats and CEL rules are not evaluated.

Fails:

    spec:
      template:
        replicas: 2

Passes:

    spec:
      replicas: 2
"""

from collections import defaultdict
from collections.abc import Iterator
from enum import Enum

from msgspec.structs import replace

from rules.manifest.scope import identity, scope_of
from rules.manifest.surroundings import Surroundings, blocks_install, surroundings
from rules.manifest.validation.fault import Fault, Flaw
from rules.manifest.validator import Validator
from rules.model.fields import strings
from rules.model.hooks import is_test
from rules.model.kinds import CRD
from rules.model.location import Pointer, dotted
from rules.model.manifest import Manifest, mappings, text
from rules.model.release import Release
from rules.renames import following_renames
from rules.rule import Level, Problem, Side, Victims, side_rule
from rules.vendored import is_vendored
from rules.words import quote

MOST_REASONS = 4


class Outcome(Enum):
    REJECTED = "The API server rejects the object."
    UNLESS_MUTATED = "The API server rejects the object, unless a mutating webhook mends it."
    LATER = "The API server will reject the object once Flux applies it server-side."
    DROPPED = "The API server drops them without a word."


@side_rule("manifest/schema")
@following_renames
def rule(side: Side) -> Iterator[Problem]:
    scope = scope_of(side)
    shared = side.change.head.files if side.change and not scope.everything else None
    validator = Validator(side.platform, scope.faults, shared)
    for around in surroundings(side):
        for release, manifest in scope.objects(around.preset):
            places: dict[tuple[Pointer, bool, Outcome], list[Fault]] = defaultdict(list)
            for fault in validator.faults(around, release, manifest) if not is_test(manifest) else ():
                outcome = _outcome(fault, side.platform.has_flux_2_8)
                if outcome is Outcome.REJECTED and _may_be_mended(fault, around, release, manifest):
                    outcome = Outcome.UNLESS_MUTATED
                places[fault.pointer[:-1], not fault.reason, outcome].append(fault)
            for (place, _, outcome), faults in places.items():
                yield replace(_problem(release, manifest, place, outcome, faults), preset=around.preset)


def _outcome(fault: Fault, server_side: bool) -> Outcome:
    if fault.flaw is Flaw.DROPPED or (fault.flaw is Flaw.UNKNOWN and not server_side):
        return Outcome.DROPPED
    if fault.flaw in (Flaw.DUPLICATE, Flaw.NULL) and not server_side:
        return Outcome.LATER
    return Outcome.REJECTED


def _may_be_mended(fault: Fault, around: Surroundings, release: Release, manifest: Manifest) -> bool:
    return fault.flaw in (Flaw.VALUE, Flaw.NULL) and any(
        "." in manifest.group and manifest.group in strings(match, "apiGroups")
        for neighbour in around.neighbours(release)
        for each in neighbour.render.of_kind("admissionregistration.k8s.io", "MutatingWebhookConfiguration")
        for _, webhook in mappings(each.body, "webhooks")
        for _, match in mappings(webhook, "rules")
    )


def _problem(
    release: Release, manifest: Manifest, place: Pointer, outcome: Outcome, faults: list[Fault]
) -> Problem:
    subject, undeclared = f"{quote(manifest)} in {quote(release)}", not faults[0].reason
    if undeclared:
        where = f"under {quote(dotted(place))}" if place else "at its top level"
        message = f"{subject} has fields {where} that its schema does not."
        moves = [f"{quote(each.pointer[-1])} as {quote(dotted(each.meant))}" for each in faults if each.meant]
        advice = f"Did you mean {', '.join(moves[:MOST_REASONS])}?" if moves else "Remove them."
    else:
        reasons = (f"{quote(dotted(each.pointer))} {each.reason}" for each in faults[:MOST_REASONS])
        message = f"In {subject}, {'; '.join(reasons)}."
        advice = "Change the template, or the value that it prints there."
        if faults[0].reason.startswith("must be a string, not"):
            advice += " A number or a boolean becomes a string with `quote`."
    if is_vendored(manifest.template, release):
        advice += " The template is vendored, so look first at the values that the package gives it."
    return Problem(
        key=_key(release, manifest, place, faults),
        level=Level.ERROR
        if outcome is Outcome.REJECTED and blocks_install(release, manifest)
        else Level.WARNING,
        message=f"{message} {outcome.value}",
        help=advice,
        location=manifest.at(*faults[0].pointer),
        victims=Victims(
            "At fault:",
            tuple(
                _named(manifest, each.pointer)[-1]
                + (f" in {manifest.name}" if manifest.kind == CRD[1] else "")
                for each in faults
                if each.pointer
            ),
            one_more=Level.ERROR,
        ),
        releases=(release.key,),
    )


def _key(release: Release, manifest: Manifest, place: Pointer, faults: list[Fault]) -> tuple[object, ...]:
    chart, kind, name = identity(release, manifest)
    if kind == CRD[1] and not faults[0].reason:
        # CRDs are generated, so one marker in the source turns up all over them.
        return chart, kind, *sorted({str(each.pointer[-1]) for each in faults})
    return chart, kind, name, *_named(manifest, place), not faults[0].reason


def _named(manifest: Manifest, pointer: Pointer) -> list[str]:
    """List items go by their names, so that one more item above does not make an old fault new."""
    steps: list[str] = []
    for depth, step in enumerate(pointer, 1):
        if isinstance(step, str):
            steps.append(step)
        elif name := text(manifest.body, *pointer[:depth], "name"):
            steps.append(name)
    return steps

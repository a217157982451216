"""A chart does not render.

Helm stops with an error, so the release never installs and all that waits for it hangs. It is a
warning for a chart that nothing installs by default, and for a new release that stumbles on a `lookup`
which finds nothing or only the profile's stand-in, since a controller may yet write the real object.
A chart that refuses an option on purpose, with `fail`, `required` or its schema, is not at fault, and
neither is an application that has always needed a value from its user.

Fails, where the values have no `metrics`:

    port: {{ .Values.metrics.port }}

Passes:

    port: {{ dig "metrics" "port" 9090 .Values.AsMap }}
"""

import re
from collections.abc import Iterator

from rules.model.preset import Preset
from rules.model.release import Cause, Failure, Release, Role
from rules.rule import Level, Problem, Side, Victims, side_rule
from rules.words import quote

_VARIABLE = re.compile(r"\$\w+")
_ASSIGNMENT = re.compile(r"(\$\w+) *:?=([^}]*)")


@side_rule("render/failed")
def rule(side: Side) -> Iterator[Problem]:
    for preset in side.platform.presets.values():
        for release in preset.judged:
            if (failure := release.failure) and _is_fault(failure, release, preset, side):
                uncertain = release.role is Role.SPARE or _may_await_a_controller(
                    failure, release, preset, side
                )
                yield Problem(
                    key=(failure.location.path,),
                    level=Level.WARNING if uncertain else Level.ERROR,
                    message=f"{quote(failure.location.path)} does not render: {quote(failure.reason)}.",
                    help=f"Fix the template or its values. "
                    f"`cozybot render --preset {preset.name}` tries it again.",
                    location=failure.location,
                    victims=Victims("That breaks", (str(release),), one_more=Level.ERROR),
                    # The parent is evidence too: where it failed, this release was never reached.
                    releases=(release.parent,) if release.parent else (),
                    preset=preset,
                )


def _is_fault(failure: Failure, release: Release, preset: Preset, side: Side) -> bool:
    if failure.cause is not Cause.REFUSED:
        return failure.cause is Cause.BROKEN
    if preset.option:
        return False
    if preset.ordering.in_platform(release.key):
        return True
    return _renders_on_the_other_side(release, preset, side)


def _may_await_a_controller(failure: Failure, release: Release, preset: Preset, side: Side) -> bool:
    """What a lookup missed may be written at run time, and then a retry succeeds."""
    stand_ins = {(each.namespace, each.name) for each in preset.given_objects if each.kind == "Secret"}
    known = all(
        each.found and not (each.kind == "Secret" and (each.namespace, each.name) in stand_ins)
        for each in release.render.lookups
    )
    if known or _renders_on_the_other_side(release, preset, side):
        return False
    template = "".join(preset.files.texts([failure.location.path]).values())
    return not _looked_up(template).isdisjoint(_VARIABLE.findall(failure.reason))


def _looked_up(template: str) -> set[str]:
    """The variables that hold the result of a lookup, or something made from it."""
    found: set[str] = set()
    for variable, value in _ASSIGNMENT.findall(template):
        if "lookup " in value or not found.isdisjoint(_VARIABLE.findall(value)):
            found.add(variable)
    return found


def _renders_on_the_other_side(release: Release, preset: Preset, side: Side) -> bool:
    other = side.other and side.other.counterpart(preset)
    twin = other and other.releases.get(release.key)
    return bool(twin and not twin.failure)

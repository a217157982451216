"""A rendered object has the same key twice.

Plain Helm keeps the last one without a word. Flux passes the output through kustomize, which
refuses it, so the install fails. Files in `crds/` do not take that way, and get a warning.

Fails:

    tolerations:
    - operator: Exists
    tolerations: {{ toJson .Values.tolerations }}

Passes:

    tolerations: {{ toJson .Values.tolerations }}
"""

from collections.abc import Iterator

from rules.model.derived import kept
from rules.model.location import dotted
from rules.model.manifest import Manifest
from rules.model.preset import Preset
from rules.model.release import Render, Role
from rules.renames import following_renames
from rules.rule import Level, Problem, Side, side_rule
from rules.words import quote


@side_rule("render/duplicate-key")
@following_renames
def rule(side: Side) -> Iterator[Problem]:
    for preset in side.platform.presets.values():
        yield from _problems(preset)


def _problems(preset: Preset) -> Iterator[Problem]:
    for release in preset.judged:
        for manifest in _with_duplicates(release.render):
            for pointer in manifest.duplicate_keys:
                outcome = "Only the last counts" if manifest.in_crds_folder else "Flux fails the install"
                certain = not manifest.in_crds_folder and release.role is not Role.SPARE
                yield Problem(
                    key=(release.key, manifest, *(step for step in pointer if isinstance(step, str))),
                    level=Level.ERROR if certain else Level.WARNING,
                    message=f"{quote(manifest)} in {quote(release)} has the key "
                    f"{quote(dotted(pointer))} twice. {outcome}.",
                    help=f"Merge the two {quote(pointer[-1])} entries into one.",
                    # The key is named again so that the line is that of its second use.
                    location=manifest.at(*pointer, pointer[-1]),
                    releases=(release.key,),
                    preset=preset,
                )


@kept
def _with_duplicates(render: Render) -> list[Manifest]:
    return [each for each in render.objects if each.duplicate_keys]

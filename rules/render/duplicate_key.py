"""A rendered object has the same key twice.

Plain Helm keeps the last one without a word. Flux passes the output through kustomize, which
refuses it, so the install fails. Files in `crds/` do not take that way, and get a warning. It is
a note under an option of a chart that the change only renames.

Fails:

    tolerations:
    - operator: Exists
    tolerations: {{ toJson .Values.tolerations }}

Passes:

    tolerations: {{ toJson .Values.tolerations }}
"""

from collections.abc import Iterator

from msgspec.structs import replace

from rules import offers
from rules.model.change import Change
from rules.model.derived import kept
from rules.model.location import dotted
from rules.model.manifest import Manifest
from rules.model.preset import Preset
from rules.model.release import Render, Role
from rules.renames import following_renames
from rules.rule import Level, Problem, Side, side_rule
from rules.words import quote


@side_rule("render/duplicate-key", offers.nothing)
@following_renames
def rule(side: Side) -> Iterator[Problem]:
    for preset in side.platform.presets.values():
        for problem in _problems(preset):
            moved = side.change and not side.is_base and _only_moved(problem, preset, side.change)
            yield replace(problem, level=Level.NOTE) if moved else problem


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


def _only_moved(problem: Problem, preset: Preset, change: Change) -> bool:
    """Whether its template came unedited from another chart, whose options the base did not try."""
    if not (preset.option and problem.location) or preset.label in change.base.presets:
        return False
    path = problem.location.path
    namesakes = [each for each in change.paths if each.endswith(f"/{path.rpartition('/')[2]}")]
    before, after = (side.files.texts(namesakes) for side in (change.base, change.head))
    gone = [text for each, text in before.items() if each not in after]
    return path not in before and after.get(path) in gone


@kept
def _with_duplicates(render: Render) -> list[Manifest]:
    return [each for each in render.objects if each.duplicate_keys]

"""Sorts what a change to the root chart does into what is known to be harmless, and the rest."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from rules.diff.pairs import changed_objects, preset_pairs
from rules.model.change import Change
from rules.model.derived import kept
from rules.model.location import Location, Pointer
from rules.model.manifest import Manifest, dig, mappings, text
from rules.rule import Level, Side
from rules.upgrade.handlers import new_migrations
from rules.upgrade.hazard_rules import HAZARD_RULES
from rules.upgrade.step import Step, steps

_CHART_FILE = re.compile(r"(?!(?:images|tests|examples)/).*\.(?:ya?ml|tpl|json)")
_ADDITIONS = "only new objects, packages or settings are added, which leave a cluster nothing to convert"
_IMAGES = "only image references changed"
# By a key on the way to a changed field.
_HARMLESS_KEYS = {
    "upgradeCRDs": "only the policy for upgrading CRDs changed",
    "image": _IMAGES,
    "digest": _IMAGES,
    "tag": _IMAGES,
}


class RootChange(NamedTuple):
    location: Location
    reasons: list[str]
    # The objects whose change may or may not need a migration.
    doubts: list[str]


@kept
def root_change(change: Change) -> RootChange | None:
    """None where the root chart is as it was, or the question has its answer already."""
    root = f"{change.head.profile.root_chart}/"
    paths = sorted(p for p in change.paths if p.startswith(root) and _CHART_FILE.fullmatch(p[len(root) :]))
    if not (paths and change.base.presets and change.head.migrations.folder) or _is_answered(change):
        return None
    reasons: dict[str, None] = {}
    doubts: dict[str, None] = {}
    for pair in preset_pairs(change):
        if not pair.option and pair.old and not (pair.new and pair.comparable):
            doubts[f"preset {pair.label}"] = None
    for step in steps(change):
        old, new, _ = step.releases.get(step.new.root.key, (None, None, None))
        for was, now in changed_objects(old, new):
            for reason in _reasons(change, was, now):
                (reasons if reason else doubts)[reason or str(was)] = None
    present = change.head.files.texts(paths)
    location = Location(next(iter(present), f"{root}Chart.yaml"))
    return RootChange(location, list(reasons), list(doubts))


def _is_answered(change: Change) -> bool:
    """Whether the change brings a migration, asks for one, or cannot be installed as it is."""
    side = Side(change.head, change)
    return (
        bool(new_migrations(change))
        or change.head.migrations.target != change.base.migrations.target
        or any(preset.root.failure for preset in change.head.plain_presets)
        or any(target not in step.new.packages for step, target in _new_edges(change))
        or any(problem.level > Level.NOTE for rule in HAZARD_RULES for problem in rule.check(side))
    )


def _new_edges(change: Change) -> Iterator[tuple[Step, str]]:
    """What the packages of each plain preset newly wait for."""
    for step in steps(change):
        for name in step.new.packages.keys() & step.old.packages.keys() if not step.new.option else ():
            added = step.new.packages[name].depends_on.keys() - step.old.packages[name].depends_on.keys()
            yield from ((step, target) for target in added)


def _reasons(change: Change, was: Manifest | None, now: Manifest | None) -> Iterator[str | None]:
    """A reason for each difference, or None for one that has none."""
    if was is None:
        yield _ADDITIONS
    elif was.hooks:
        yield "only hooks changed, which Helm makes anew each time"
    elif now is None:
        yield None
    else:
        for pointer, before, after in _differences(_by_name(was.body), _by_name(now.body)):
            if "dependsOn" in pointer:
                yield _edges(change)
            elif (before is None and "enabled" not in pointer[-1:]) or _only_adds_lines(before, after):
                yield _ADDITIONS
            else:
                yield next((why for key, why in _HARMLESS_KEYS.items() if key in pointer), None)


def _edges(change: Change) -> str:
    awaited = (target in step.old.packages for step, target in _new_edges(change))
    installed = ", and their targets are already installed" if all(awaited) else ""
    return f"only `dependsOn` edges changed{installed}"


def _by_name(value: Any) -> Any:
    """With each list of named items as a mapping, so that an insertion does not shift the others."""
    if isinstance(value, dict):
        return {key: _by_name(item) for key, item in value.items()}
    named = {text(item, "name"): item for _, item in mappings(value) if text(item, "name")}
    return _by_name(named) if named and len(named) == len(value) else value


def _differences(old: Any, new: Any, pointer: Pointer = ()) -> Iterator[tuple[Pointer, Any, Any]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in sorted(old.keys() | new.keys()):
            yield from _differences(dig(old, key), dig(new, key), (*pointer, key))
    elif old != new:
        yield pointer, old, new


def _only_adds_lines(old: Any, new: Any) -> bool:
    """As in a file of values that the root chart renders into a Secret."""
    texts = isinstance(old, str) and isinstance(new, str) and "\n" in old
    return texts and set(old.splitlines()) <= set(new.splitlines())

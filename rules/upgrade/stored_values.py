"""A chart refuses or ignores values that clusters have stored for it.

This looks at applications and at the root chart, whose values people write. The base's defaults count
as an application's stored values, and it is an error where the new chart does not render with them.
It is a warning where only other values are hurt: a key is renamed or refused, a type changes, an enum
or a bound narrows, or a key with no default becomes required. A key that is dropped with no new one
beside it that could hold its value is a note: ignoring it is what the change is for. So is a new enum
of just the values that the base's description of the key quotes.

Fails, in an application whose template now calls `fail` for `size`:

    diskSize: 1Gi  # was size

Passes: the same, with a migration that patches the instances and names `size`.
"""

import re
from collections.abc import Iterator
from typing import Any

from rules.model.fields import mapping, sequence
from rules.model.files import Files
from rules.model.kinds import PACKAGE
from rules.model.location import Location
from rules.model.manifest import dig, text
from rules.model.release import Chart, Failure, Release, Role
from rules.rule import Level
from rules.upgrade.handling import hazard_rule
from rules.upgrade.hazard import Hazard, Need, Remedy, Target, converting, release_target
from rules.upgrade.schemas import EACH, LISTED, REMOVED, REQUIRED, Narrowing, narrowings, schema_at
from rules.upgrade.step import Step
from rules.words import quote


@hazard_rule("upgrade/stored-values")
def rule(step: Step) -> Iterator[Hazard]:
    for old, new, rehearsal in step.releases.values():
        if not (old and new and old.chart and new.chart and new.role in (Role.APPLICATION, Role.ROOT)):
            continue
        refusal = rehearsal.refusal
        needs = [
            Need(str(loss), level, _remedies(step, old, loss))
            for loss in _losses(step, old.chart, new.chart)
            if (level := _level(step, old.chart, new.chart, loss, refusal))
        ]
        message = f"The chart {quote(new.chart.path)} refuses or ignores values that may be stored."
        if refusal:
            message = (
                f"The chart {quote(new.chart.path)} does not render with the base's defaults, which "
                f"instances have stored: {quote(refusal.reason)}."
            )
            if all(need.level < Level.ERROR for need in needs):
                needs.append(Need("the old defaults", Level.ERROR, _remedies(step, old, Narrowing((), ""))))
        if needs:
            yield Hazard(
                key=(new.chart.path,),
                message=message,
                lead="See",
                needs=needs,
                help="Go on accepting the old values, or convert the stored ones.",
                location=Location(new.chart.defaults[0], _top_key(needs[0])),
                releases=(old,),
            )


def _top_key(need: Need) -> tuple[str, ...]:
    return (re.split(r"[. ]", need.subject)[0],)


def _losses(step: Step, old: Chart, new: Chart) -> Iterator[Narrowing]:
    if old != new or _is_redeclared(step, new):
        yield from narrowings(_schema(step.old.files, old), _schema(step.new.files, new))


def _is_redeclared(step: Step, chart: Chart) -> bool:
    """Whether the change edits its schema or its defaults, or a file that one of them links to."""
    real = {f"{chart.path}/{name}": path for name, path in step.new.files.below(chart.path).items()}
    declaring = f"{chart.path}/values.schema.json", *chart.defaults
    return any(path in step.paths or real.get(path) in step.paths for path in declaring)


def _schema(files: Files, chart: Chart) -> Any:
    return files.values(f"{chart.path}/values.schema.json") or _shape(files.values(*chart.defaults))


def _shape(value: Any) -> dict[str, Any]:
    """A schema for a chart that has none. Scalars are all alike, and an empty mapping takes any key."""
    if isinstance(value, dict):
        properties = {key: _shape(item) for key, item in value.items()}
        return {"type": "object", "properties": properties, "additionalProperties": not value}
    return {} if value is None else {"type": "array" if isinstance(value, list) else "scalar"}


def _level(step: Step, old: Chart, new: Chart, loss: Narrowing, refusal: Failure | None) -> Level | None:
    key = next((each for each in reversed(loss.path) if each != EACH), "")
    if refusal and key and re.search(rf"\b{re.escape(key)}\b", refusal.reason):
        return Level.ERROR
    files = step.new.files
    if loss.how == REQUIRED:
        return Level.WARNING if dig(files.values(*new.defaults), *loss.path) is None else None
    before, after = _schema(step.old.files, old), _schema(files, new)
    if loss.how == REMOVED:
        parent = schema_at(files.values(f"{new.path}/values.schema.json"), loss.path[:-1])
        ignored = _is_ignored(_templates(step.old.files, old), _templates(files, new), loss.path)
        if dig(parent, "additionalProperties") is False:
            return Level.WARNING
        renamed = _has_an_heir(before, after, loss.path)
        return (Level.WARNING if renamed else Level.NOTE) if ignored else None
    was, now = schema_at(before, loss.path), schema_at(after, loss.path)
    return Level.NOTE if loss.how == LISTED and _was_documented(was, now) else Level.WARNING


def _has_an_heir(before: Any, after: Any, path: tuple[str, ...]) -> bool:
    """Whether new keys beside it could hold its value. A mapping takes another, or is flattened."""
    old, new = (mapping(schema_at(schema, path[:-1]), "properties") for schema in (before, after))
    added = new.keys() - old.keys()
    return len(added) >= max(len(mapping(old, path[-1], "properties")), 1) or any(
        path[-1].lower() in key.lower() or dig(new, key, "type") in ("object", "array", None) for key in added
    )


def _was_documented(was: Any, now: Any) -> bool:
    return set(re.findall(r"`([^`]*)`", text(was, "description"))) == set(map(str, sequence(now, "enum")))


def _templates(files: Files, chart: Chart) -> str:
    return "\n".join(files.texts(files.below(f"{chart.path}/templates").values()).values())


def _is_ignored(old: str, new: str, path: tuple[str, ...]) -> bool:
    """Whether the templates read the key and no longer do. They can take one that the schema leaves out."""
    key, in_item = re.escape(path[-1]), EACH in path[-2:-1]
    parent = r"[\w$]*" if in_item else re.escape(path[-2]) if path[:-1] else "Values"
    reading = re.compile(rf'{parent}\)?\.{key}\b|(?:hasKey|index|dig|get) [^}}\n]*"{key}"')
    before, after = set(reading.findall(old)), set(reading.findall(new))
    # An item is read through a variable, and another variable's field of that name is another key.
    return path[-1] in old and not (before & after if in_item else after)


def _remedies(step: Step, release: Release, loss: Narrowing) -> tuple[Remedy, ...]:
    target = release_target(step.old, release)
    if target.instance is None:
        return converting(target, loss, "spec", "values"), converting(Target(*PACKAGE, "", EACH, {}), loss)
    # An instance's values can also be written through its own kind, or be kept in a Secret.
    others = (target._replace(group="", kind=kind, name=EACH) for kind in (target.instance.kind, "Secret"))
    return converting(target, loss, "spec", "values"), *(converting(each, loss) for each in others)

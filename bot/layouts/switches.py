"""The booleans and enums of a chart that a change's files read."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from typing import Any, NamedTuple

from bot.layouts.edits import Edits, names
from bot.yaml11 import merge, nested
from rules.model.files import Files
from rules.model.manifest import dig, text
from rules.model.release import Chart

MOST_MEMBERS = 6
_READ = re.compile(r"\.Values((?:\.\w+)+)")


class Switch(NamedTuple):
    key: str
    value: bool | str
    # Whether a changed line names it, as opposed to another line of a changed file.
    edited: bool

    def __str__(self) -> str:
        return f"{self.key}={str(self.value).lower() if isinstance(self.value, bool) else self.value}"


def switches(chart: Chart, given: dict[str, Any], files: Files, edits: Edits) -> Iterator[Switch]:
    """Each with every value that it does not have now. `given` are the release's own values."""
    for folder in (chart.path, *(path for _, path in chart.libraries)):
        changed_lines = edits.lines(folder)
        for path, source in edits.files(folder).items():
            if not (keys := sorted(set(_READ.findall(source)))):
                continue
            scopes = _scopes(path, chart, files)
            defaults = [
                _scoped(scope, files.values(f"{inner}/values.yaml")) for scope, inner in scopes[:0:-1]
            ]
            values = reduce(merge, [*defaults, files.values(*chart.defaults), given])
            scope, innermost = scopes[-1]
            schema = files.values(f"{innermost}/values.schema.json")
            stands_out = partial(_stands_out, source, edits.before(f"{innermost}/values.schema.json"))
            for key in keys:
                steps = key.split(".")[1:]
                # With `create: false` the user brings the object, which no render would show.
                if steps[-1] == "create" and dig(values, *scope, *steps) is True:
                    continue
                pointer = steps if steps[0] == "global" else [*scope, *steps]
                members = dig(schema, *(each for step in steps for each in ("properties", step)), "enum")
                for value in _others(dig(values, *pointer), members, stands_out):
                    yield Switch(".".join(pointer), value, names(steps[-1], changed_lines))


def _scopes(path: str, chart: Chart, files: Files) -> list[tuple[list[str], str]]:
    """The chart and each subchart that the file is in, with the keys that lead to its values."""
    scopes: list[tuple[list[str], str]] = [([], chart.path)]
    while found := re.match(rf"{re.escape(scopes[-1][1])}/charts/[^/]+(?=/)", path):
        metadata = files.values(f"{found[0]}/Chart.yaml")
        if metadata.get("type") == "library":
            break
        scopes.append(([*scopes[-1][0], text(metadata, "name")], found[0]))
    return scopes


def _scoped(scope: list[str], values: dict[str, Any]) -> dict[str, Any]:
    return nested(".".join(scope), values)


def _others(current: object, members: object, stands_out: Callable[[str], bool]) -> Sequence[bool | str]:
    if isinstance(current, bool):
        return [not current]
    if not isinstance(members, list):
        return []
    others = [each for each in members if isinstance(each, str) and each != current]
    if len(others) <= MOST_MEMBERS:
        return others
    # A long enum is a table, such as of sizes. Its rows must not crowd the chart's real switches out.
    return [*filter(stands_out, others)][:MOST_MEMBERS] or others[-1:]


def _stands_out(source: str, old_schema: str | None, member: str) -> bool:
    """Whether the code names it, or the change adds it."""
    return f'"{member}"' in source or bool(old_schema and f'"{member}"' not in old_schema)

"""Turns Helm's error into a reason and a place in the repository."""

import re

from bot.confined import Stopwatch
from bot.render.bundle import Bundle
from bot.yaml11 import YamlError, documents, load_values
from rules.model.location import Location, Pointer
from rules.model.release import Cause, Failure

UNPARSED = re.compile(r"YAML parse error on (\S+): ")
_POSITION = re.compile(r"(?<![^\s(\"])([^\s(\"]+/templates/[^\s:]+):(\d+)(?::\d+)?")
_NOISE = re.compile(
    r"\s*Use --debug flag to render out invalid YAML|error converting YAML to JSON: |^template: |^level=.*",
    re.MULTILINE,
)
_KEY = re.compile(r"""(\s*(?:- +)*)["']?([\w./-]+)["']?:(?:\s|$)""")
LONGEST_REASON = 500
_LONGEST_ERROR = 8000


def explain(error: str, printed: str, bundle: Bundle, watch: Stopwatch) -> Failure:
    # A chart writes its own errors, and the patterns here are not linear.
    if len(error) > _LONGEST_ERROR:
        error = f"{error[: _LONGEST_ERROR // 2]} {error[-_LONGEST_ERROR // 2 :]}"
    error = _NOISE.sub("", error)
    if unparsed := UNPARSED.match(error):
        location = _unparsed_line(bundle.origin(unparsed[1]), unparsed[1], printed)
        # Helm's line number counts lines of output, which nobody can open.
        reason = re.sub(r"yaml: line \d+: ", "", error[unparsed.end() :])
        return _failure(Cause.BROKEN, f"the output is not valid YAML: {reason}", location)
    if positions := list(_POSITION.finditer(error)):
        innermost = positions[-1]
        location = Location(bundle.origin(innermost[1]), line=int(innermost[2]))
        cause = Cause.REFUSED if error.startswith("execution error at") else Cause.BROKEN
        return _failure(cause, error[innermost.end() :].lstrip("): \n"), location)
    if error.startswith("values don't meet the specifications"):
        return _failure(Cause.REFUSED, error, Location(bundle.origin("/values.schema.json")))
    return _failure(Cause.BROKEN, error, _unreadable_file(bundle, watch))


def _failure(cause: Cause, reason: str, location: Location) -> Failure:
    return Failure(cause, " ".join(reason.split())[:LONGEST_REASON].rstrip("."), location)


def _unreadable_file(bundle: Bundle, watch: Stopwatch) -> Location:
    """Helm names the subchart whose values it cannot load, but not the file."""
    for name, file in bundle.files.items():
        if name.rpartition("/")[2] in ("values.yaml", "Chart.yaml"):
            watch.check()
            try:
                load_values(file.data)
            except YamlError as error:
                return Location(file.origin, line=error.line)
    return Location(bundle.origin("/Chart.yaml"))


def _unparsed_line(template: str, helm_path: str, printed: str) -> Location:
    """Finds the bad line in the output, and names it by its keys, which the template has too."""
    output = printed.partition(f"# Source: {helm_path}\n")[2].partition("\n---\n# Source: ")[0]
    try:
        list(documents(output))
    except YamlError as error:
        return Location(template, _keys_above(output.splitlines()[: error.line]))
    return Location(template)


def _keys_above(lines: list[str]) -> Pointer:
    keys: list[str] = []
    indent = None
    for line in reversed(lines):
        if (key := _KEY.match(line)) and (indent is None or len(key[1]) < indent):
            keys.append(key[2])
            indent = len(key[1])
    return tuple(reversed(keys))

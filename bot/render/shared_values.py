"""Which of the platform's shared values, such as `_cluster`, a chart can notice."""

import re
from typing import Any

# `_cluster.host` for one key, `_cluster` for all of that mapping, or EVERYTHING.
Reads = frozenset[str]
EVERYTHING = "*"

_NAME = re.compile(r"""(?<=[."`])_\w+""")
_HOLDER = r"\(?[$\w.]*\.(?P<name>_\w+)(?: \| default \(?dict\)?)?\)?"
_ONE_KEY = tuple(
    re.compile(form)
    for form in (
        r"\.(?P<name>_\w+)(?: \| default dict\))?\.(?P<key>\w+)",
        rf'\b(?:index|get|hasKey) {_HOLDER} "(?P<key>[^"]+)"',
        rf'\bdig "(?P<key>[^"]+)" (?:"[^"]*" )+{_HOLDER}',
    )
)
_WHOLE_VALUES = re.compile(r"\bValues\b(?!\.(?!AsMap)\w)|\b(?:to\w*(?:Yaml|Json)|range)\s+\$(?![\w.])")


def shared_reads(code: str) -> Reads:
    """Any use that does not plainly pick one key counts as reading them all."""
    if _WHOLE_VALUES.search(code):
        return frozenset([EVERYTHING])
    picked = {found.start("name"): found["key"] for form in _ONE_KEY for found in form.finditer(code)}
    return frozenset(
        f"{use[0]}.{picked[use.start()]}" if use.start() in picked else use[0] for use in _NAME.finditer(code)
    )


def noticed(values: dict[str, Any], reads: Reads) -> dict[str, Any]:
    """The values, without the shared ones that the chart does not read."""
    if EVERYTHING in reads:
        return values
    return {
        name: {key: item for key, item in value.items() if f"{name}.{key}" in reads}
        if name.startswith("_") and name not in reads and isinstance(value, dict)
        else value
        for name, value in values.items()
    }

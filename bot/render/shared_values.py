"""Which of the platform's shared values, such as `_cluster`, a chart can notice."""

import re
from itertools import islice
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
# A library keeps the mapping in its context, in the shape of the ConfigMap that it once was.
_STASH = re.compile(
    r'^\$_ := set \(index \. \d\) "(?P<alias>\w+)" '
    r'\(dict "data" \(\(index \. \d\)\.Values\.(?P<name>_\w+) \| default dict\)\) *-?$',
    re.MULTILINE,
)
_MOST_STASHES = 8
_WHOLE_VALUES = re.compile(r"\bValues\b(?!\.(?!AsMap)\w)|\b(?:to\w*(?:Yaml|Json)|range)\s+\$(?![\w.])")


def shared_reads(code: str) -> Reads:
    """Any use that does not plainly pick one key counts as reading them all."""
    if _WHOLE_VALUES.search(code):
        return frozenset([EVERYTHING])
    picked = {found.start("name"): {found["key"]} for form in _ONE_KEY for found in form.finditer(code)}
    for found in islice(_STASH.finditer(code), _MOST_STASHES):
        if keys := _picked_from_stash(found["alias"], code[: found.start()] + code[found.end() :]):
            picked[found.start("name")] = keys
    return frozenset(
        read
        for use in _NAME.finditer(code)
        for read in ([f"{use[0]}.{key}" for key in picked.get(use.start(), ())] or [use[0]])
    )


def _picked_from_stash(alias: str, code: str) -> set[str]:
    """Every word that the actions on it quote. None, unless they only test it and pick literal keys."""
    uses = [action for action in code.split("\n") if alias in action]
    step = rf'(?:"[\w.-]*"|\${alias}|\(include "[\w.-]+" dict\)|\(index \. \d\)|[.\d]|hasKey|index|not|[() ])'
    plain = re.compile(rf'(?:if |\${alias} := |dig "data" "[\w.-]+" )(?>{step})*+-?')
    rest = (re.sub(rf'\(index \${alias}\.data "[\w.-]+"\)', "", action) for action in uses)
    only_picks = all(alias not in action or plain.fullmatch(action) for action in rest)
    return set(re.findall(r'"([\w.-]+)"', " ".join(uses))) if only_picks else set()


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

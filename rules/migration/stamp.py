"""Migration N does not stamp the cluster with N+1.

The stamp says where the next upgrade starts. A low or missing one runs a script again, and a high
one skips a script. It is a warning where the script writes the stamp in a way that cannot be read.

Fails, in script 3:

    stamp_cozystack_version 3

Passes:

    stamp_cozystack_version 4
"""

import re
from collections.abc import Iterator

from rules.migration.shell import Line, logical_lines
from rules.model.location import Location
from rules.model.platform import Script
from rules.model.profile.layout import MigrationsProfile
from rules.rule import Level, Problem, Side, side_rule

# How far below a ConfigMap's name its `version` can be, in a manifest written inside the script.
_MANIFEST_LINES = 10
_VERSION = re.compile(
    r"""(?:--from-literal[= ]["']?version=|(?<![\w.-])version\\?"?: *)\\?["']?([^\s"'\\}]+)"""
)


@side_rule("migration/stamp")
def rule(side: Side) -> Iterator[Problem]:
    profile = side.platform.profile.migrations
    if profile.config_map or profile.stamp_functions:
        for number, script in side.platform.migrations.scripts.items():
            # A script that the change leaves alone has no finding that would be listed.
            if side.other is None or side.other.migrations.scripts.get(number) != script:
                yield from _check(number, script, profile)


def _check(number: int, script: Script, profile: MigrationsProfile) -> Iterator[Problem]:
    stamps = list(_stamps(script.text, profile))
    wrong = [stamp for stamp in stamps if stamp.text.isdecimal() and stamp.text != str(number + 1)]
    if wrong:
        level, fault, line = Level.ERROR, f"stamps version {wrong[0].text}", wrong[0].number
    elif not stamps:
        level, fault, line = Level.ERROR, "stamps no version", len(script.text.splitlines()) or 1
    elif not any(stamp.text.isdecimal() for stamp in stamps):
        level, fault, line = Level.WARNING, "stamps a version that cannot be read from it", stamps[0].number
    else:
        return
    yield Problem(
        key=(number,),
        level=level,
        message=f"Migration {number} {fault}. It must stamp {number + 1}, "
        "or the next upgrade starts at the wrong script.",
        help=f"End every path through the script by stamping {number + 1}.",
        edit=f"{profile.stamp_functions[0]} {number + 1}" if profile.stamp_functions else "",
        location=Location(script.path, line=line),
    )


def _stamps(script: str, profile: MigrationsProfile) -> Iterator[Line]:
    """Each version that the script writes, as it is spelt there."""
    calls = [
        re.compile(rf"""\b{re.escape(name)}\s+["']?([^\s"');|&]+)""") for name in profile.stamp_functions
    ]
    config_map = re.compile(rf"(?<![\w-]){re.escape(profile.config_map)}(?![\w.-])")
    lines = [line for line in logical_lines(script) if not re.match(r"\s*echo [^|]*$", line.text)]
    for index, (number, text) in enumerate(lines):
        yield from (Line(number, found[1]) for call in calls if (found := call.search(text)))
        if profile.config_map and config_map.search(text):
            in_manifest = text.lstrip().startswith("name:")
            for line in lines[index : index + (_MANIFEST_LINES if in_manifest else 1)]:
                if found := _VERSION.search(line.text):
                    yield Line(line.number, found[1])
                    break

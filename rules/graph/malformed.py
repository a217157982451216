"""A Package, PackageSource or HelmRelease cannot be read.

The API server or the operator refuses it, so nothing that it describes is installed.

Fails:

    dependsOn: acme.network

Passes:

    dependsOn: [acme.network]
"""

from collections.abc import Iterator

from rules.model.preset import Preset
from rules.rule import Level, Problem, preset_rule
from rules.words import quote


@preset_rule("graph/malformed")
def rule(preset: Preset) -> Iterator[Problem]:
    for kind, name, reason, location in preset.malformed:
        yield Problem(
            key=(kind, name),
            level=Level.ERROR,
            message=f"{kind} {quote(name)} is malformed: {quote(reason)}.",
            help="Correct that field. Until then, nothing that the object describes is checked.",
            location=location,
        )

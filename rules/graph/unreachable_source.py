"""The change adds a PackageSource for which the root chart can never emit a Package.

No preset installs it, and listing it among the enabled packages does nothing. A source that only
offers charts to other releases needs no Package.

It is a warning for an application, which then never reaches the catalogue. Any other source gets a
note, since an administrator may be meant to write its Package.

Fails: `sources/mail.yaml` is added, and no template of the root chart names `acme.mail`.

Passes, with this in a template:

    {{- if has "acme.mail" .Values.bundles.enabledPackages }}
    {{ include "package" "acme.mail" }}
    {{- end }}
"""

import re
from collections.abc import Iterator

from rules.graph.root_templates import root_templates
from rules.model.change import Change
from rules.model.kinds import APPLICATION_DEFINITION
from rules.model.package import Source
from rules.model.platform import Platform
from rules.rule import Level, Problem, change_rule
from rules.words import quote


@change_rule("graph/unreachable-source")
def rule(change: Change) -> Iterator[Problem]:
    before, after = change.base.plain_presets, change.head.presets.values()
    if not any(each.sources for each in before) or any(
        each.root.failure for each in change.head.plain_presets
    ):
        return
    known = {name for preset in before for name in preset.sources}
    known.update(each.name for preset in before for each in preset.malformed)
    known.update(name for preset in after for name in preset.packages)
    added = {name: source for preset in after for name, source in preset.sources.items() if name not in known}
    for name, source in added.items():
        # The Package may be behind switches that no option flips, or have its name put together.
        named = rf"""(?<![\w.-]){re.escape(name)}(?![\w.-])|"{re.escape(name.rpartition(".")[2])}\""""
        if _installs(source) and not re.search(named, root_templates(change.head)):
            yield Problem(
                key=(name,),
                level=Level.WARNING if _offers_an_application(name, change.head) else Level.NOTE,
                message=f"No preset can install the new source {quote(name)}: "
                "no template of the root chart emits a Package for it.",
                help="Emit its Package from the root chart, as an optional one if it is not for everybody.",
                location=source.location,
            )


def _offers_an_application(name: str, platform: Platform) -> bool:
    releases = (each for preset in platform.plain_presets for each in preset.releases.values())
    return any(each.package == name and each.render.of_kind(*APPLICATION_DEFINITION) for each in releases)


def _installs(source: Source) -> bool:
    return any(each.release for variant in source.variants.values() for each in variant.components.values())

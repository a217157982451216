"""A HelmRelease or an application names a chart that nothing provides.

Flux waits for the chart for good, and so does the release that rendered the HelmRelease. Each
component of a PackageSource is an artifact named `<source>-<variant>-<component>`, with dashes for
dots. A chart from a remote repository is not checked.

Fails:

    chartRef: {kind: ExternalArtifact, name: acme-backup-default-bakup}

Passes:

    chartRef: {kind: ExternalArtifact, name: acme-backup-default-backup}
"""

from collections.abc import Iterator
from typing import Any

from rules.model.declarations import declaration
from rules.model.location import Pointer
from rules.model.manifest import dig, mappings, text
from rules.model.preset import Preset
from rules.model.release import Release
from rules.rule import Level, Problem, Victims, preset_rule
from rules.words import quote


@preset_rule("graph/missing-chart")
def rule(preset: Preset) -> Iterator[Problem]:
    # A source that cannot be read may be the one that has the chart.
    for release in preset.judged if not preset.malformed else ():
        if release.chart is None and (missing := _missing(_spec(release, preset), preset)):
            pointer, name, advice, level = missing
            yield Problem(
                key=(name,),
                level=level,
                message=f"Nothing provides the chart {quote(name)}.",
                help=advice,
                location=release.location.at(*(() if release.location.pointer else ("spec",)), *pointer),
                victims=Victims("Flux can never install", (str(release),), one_more=Level.ERROR),
                releases=(release.parent or preset.root.key,),
            )


def _spec(release: Release, preset: Preset) -> Any:
    """The part of a HelmRelease or of an application's definition that names the chart."""
    declared = declaration(preset, release)
    return declared.manifest.get(*(release.location.pointer or ("spec",))) if declared else None


def _missing(spec: Any, preset: Preset) -> tuple[Pointer, str, str, Level] | None:
    kind, name = text(spec, "chartRef", "kind"), text(spec, "chartRef", "name")
    if name and name in _rendered(kind, preset):
        return None
    if name and kind == "ExternalArtifact":
        advice = (
            "Name a component of a PackageSource as `<source>-<variant>-<component>`, with dashes for dots."
        )
        return ("chartRef", "name"), name, advice, Level.ERROR
    if name:
        return ("chartRef", "name"), name, f"Add the {quote(kind)}, or name one that exists.", Level.WARNING
    chart = dig(spec, "chart", "spec") or dig(spec, "chart")
    if text(chart, "sourceRef", "name") in preset.profile.manifest.own_repositories and not preset.sources:
        advice = "Use the `name` in the `Chart.yaml` of a chart in that repository's folder."
        return ("chart",), text(chart, "chart") or text(chart, "name"), advice, Level.ERROR
    return None


def _rendered(kind: str, preset: Preset) -> Iterator[str]:
    """The names of the Flux sources of this kind that exist without a PackageSource."""
    yield from (each.name for each in preset.given_objects if each.kind == kind)
    yield from (owned.manifest.name for owned in preset.of_kind("source.toolkit.fluxcd.io", kind))
    for _, generator in preset.of_kind("source.extensions.fluxcd.io", "ArtifactGenerator"):
        yield from (text(artifact, "name") for _, artifact in mappings(generator.body, "spec", "artifacts"))

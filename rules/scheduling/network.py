"""The releases that give pods a network."""

from typing import NamedTuple

from rules.model.derived import kept
from rules.model.preset import Preset
from rules.model.profile.scheduling import NetworkPlugin
from rules.model.release import Release, Role


class Plugin(NamedTuple):
    release: Release
    settings: NetworkPlugin


@kept
def plugins(preset: Preset) -> list[Plugin]:
    """Empty where the cluster comes with a network."""
    known = preset.profile.scheduling.network_plugins
    return [
        Plugin(release, known[release.chart.path])
        for release in preset.releases.values()
        if release.chart
        and release.chart.path in known
        and release.role is not Role.SPARE
        and not release.remote
        and preset.ordering.in_platform(release.key)
    ]

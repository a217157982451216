"""Charts that a package wraps, and whose text and switches are somebody else's."""

from rules.model.location import Location
from rules.model.preset import Preset
from rules.model.release import Release
from rules.rule import Level


def is_vendored(path: str, release: Release) -> bool:
    return release.chart is not None and path.startswith(f"{release.chart.path}/charts/")


def weighed(level: Level, preset: Preset, location: Location) -> Level:
    """A note under a vendored chart's own switch: whoever flips that brings what it needs."""
    # Parents come first, so this is the release whose switch the option flips.
    flipped = preset.option and preset.judged and is_vendored(location.path, preset.judged[0])
    return Level.NOTE if flipped else level

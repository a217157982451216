"""How findings are weighed and published."""

from typing import Annotated, Any, Literal

from msgspec import Meta, field

from rules.model.profile.section import Section


class Ignore(Section, frozen=True):
    """Findings that are known and accepted. All that is given must match."""

    # A rule's id, or a pattern such as `policy/*`.
    rule: str
    reason: Annotated[str, Meta(pattern=r"\S")]
    # A pattern for the finding's file, in which `*` also matches `/`, or a folder above that file.
    path: str = ""
    # The id of one finding, as the review shows it.
    id: str = ""


class ExtraPreset(Section, frozen=True):
    """One more way to install the platform."""

    # The preset that it starts from. Without one, the root chart's defaults.
    start: str = field(default="", name="from")
    # Values for the root chart, merged over those.
    values: dict[str, Any] = {}


class ReviewProfile(Section, frozen=True):
    # Whether a pull request from a fork is rendered before somebody with write access says `/cozy check`.
    render_forks: bool = True
    # Report everything, and block nothing.
    advisory: bool = False
    # The level of all of a rule's findings, by its id or a pattern such as `policy/*`. The last match wins.
    levels: dict[str, Literal["error", "warning", "note"]] = {}
    # Findings to leave out of the verdict, each with a reason.
    ignore: tuple[Ignore, ...] = ()
    # Presets to check besides the repository's own, by name.
    presets: dict[str, ExtraPreset] = {}

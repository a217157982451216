"""What a cluster would do with one commit."""

from functools import cached_property
from typing import NamedTuple

from msgspec import Struct, field

from rules.model.files import Files
from rules.model.location import Location
from rules.model.preset import Preset
from rules.model.profile import Profile
from rules.model.schemas import Schemas


class Script(NamedTuple):
    path: str
    text: str


class Migrations(Struct, frozen=True):
    folder: str = ""
    scripts: dict[int, Script] = {}
    # Scripts below this number are run. None where the layout runs them all.
    target: int | None = None
    target_location: Location | None = None


class Unchecked(NamedTuple):
    what: str
    why: str


class Platform(Struct, frozen=True, eq=False, dict=True):
    profile: Profile
    files: Files
    schemas: Schemas
    # By label. The presets as they are come first, then those with an option flipped.
    presets: dict[str, Preset] = {}
    migrations: Migrations = field(default_factory=Migrations)
    # What was left out although nothing failed.
    skipped: tuple[Unchecked, ...] = ()

    @property
    def plain_presets(self) -> list[Preset]:
        return [preset for preset in self.presets.values() if not preset.option]

    @cached_property
    def has_flux_2_8(self) -> bool:
        """From that version on, Flux applies server-side, and a release waits for those that it renders."""
        if flux := self.files.texts([self.profile.manifest.flux_file]):
            return any("serverSideApply" in text for text in flux.values())
        return self.profile.layout == "flux" or any(preset.sources for preset in self.presets.values())

    def counterpart(self, other: Preset) -> Preset | None:
        """This side's version of a preset. An option that changes nothing here leaves the plain one."""
        return self.presets.get(other.label) or self.presets.get(other.name)

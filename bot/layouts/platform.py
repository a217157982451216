"""Builds the Platform of one commit."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from bot.git.tree import Tree
from bot.layouts.access import OFFLINE, Access
from bot.layouts.bundles import BundlesLayout
from bot.layouts.edits import EVERYTHING, Edits
from bot.layouts.installer import Installer
from bot.layouts.layout import Layout
from bot.layouts.migrations import read_migrations
from bot.layouts.options import Option, options
from bot.layouts.packages import PackagesLayout
from bot.layouts.precedent import Precedent
from bot.layouts.records import records_of
from bot.layouts.setup import Setup
from bot.layouts.turns import in_turns
from bot.render.renderer import Renderer
from bot.schemas import kubernetes_schemas
from rules.model.platform import Migrations, Platform, Unchecked
from rules.model.preset import Preset
from rules.model.profile import Profile


def layout_of(tree: Tree, profile: Profile, access: Access = OFFLINE, base: Layout | None = None) -> Layout:
    """For the head of a change, `base` is the other side."""
    if profile.layout == "flux":
        # Other layouts need not pay for the import.
        from bot.flux.layout import FluxLayout

        return FluxLayout(tree, profile, access, base)
    bundled = profile.bundles.config_map and tree.is_folder(f"{profile.root_chart}/bundles")
    return BundlesLayout(tree, profile) if bundled else PackagesLayout(tree, profile, base)


def has_platform(tree: Tree, profile: Profile) -> bool:
    if profile.layout == "flux":
        return bool(layout_of(tree, profile).own_setups())
    return bool(profile.root_chart) and tree.is_file(f"{profile.root_chart}/Chart.yaml")


def platform_inputs(profile: Profile) -> tuple[str, ...]:
    if profile.layout == "flux":
        # A kustomization can name any file.
        return (EVERYTHING,)
    return (profile.root_chart, profile.packages_folder, *profile.migrations.folders, *profile.watched_files)


def unrendered_platform(layout: Layout) -> Platform:
    return _platform(layout, [], Migrations())


class Earlier(NamedTuple):
    """The base, for the head to take over from it what the edits leave alone."""

    builder: "PlatformBuilder"
    edits: Edits


class PlatformBuilder:
    """Installs the plain presets at once. Both sides of a change then try the same options."""

    def __init__(
        self,
        layout: Layout,
        renderer: Renderer,
        presets: Collection[str] = (),
        earlier: Earlier | None = None,
    ) -> None:
        """With no presets named, all."""
        self._layout = layout
        self._renderer = renderer
        self._setups = {
            setup.preset: setup for setup in layout.setups() if setup.preset in presets or not presets
        }
        records = records_of(layout, renderer)
        # All are made before any installs, so that their root charts render side by side.
        self._installers = {
            name: Installer(layout, renderer, setup, known=_precedent(earlier, name) or records[name] or None)
            for name, setup in self._setups.items()
        }
        installed = layout.each(Installer.install, list(self._installers.values()))
        self.played = dict(zip(self._installers, installed, strict=True))
        for name, played in self.played.items():
            records[name].write(played)
        self.presets = {name: played.preset for name, played in self.played.items()}

    def plain(self) -> Platform:
        return _platform(self._layout, list(self.presets.values()), self._migrations())

    def options(self, edits: Edits | None = None) -> tuple[list[Option], tuple[Unchecked, ...]]:
        return options(self._layout, list(self.presets.values()), edits)

    def explored(
        self,
        chosen: Sequence[Option],
        edits: Edits | None = None,
        only: Collection[str] | None = None,
    ) -> Platform:
        """With the options flipped, and with the charts that are still unused after that."""
        setups = [flip(self._layout, self._setups[name]) for name, flip in chosen if name in self._setups]
        setups = [setup for setup in setups if only is None or setup.option in only]
        presets = [*self.presets.values(), *filter(None, in_turns(self._flipped, setups))]
        if presets:
            with_spares = self._installers[presets[0].name].add_spares(
                (release for preset in presets for release in preset.judged),
                lambda plan: edits is None or (plan.chart is not None and edits.touch_chart(plan.chart)),
            )
            presets[0] = with_spares or presets[0]
        return _platform(self._layout, presets, self._migrations())

    def _flipped(self, setup: Setup) -> Preset | None:
        """None where the option makes no difference."""
        plain = self.played[setup.preset]
        if not setup.overrides.keys() <= plain.preset.releases.keys():
            return None
        known = Precedent(plain) if self._layout.is_repeatable else None
        installer = Installer(self._layout, self._renderer, setup, unchanged=plain.preset, known=known)
        return installer.install().preset if installer.makes_a_difference() else None

    def _migrations(self) -> Migrations:
        return read_migrations(self._layout.files, self._layout.profile)


def _precedent(earlier: Earlier | None, preset: str) -> Precedent | None:
    if earlier is None or preset not in earlier.builder.played:
        return None
    return Precedent(earlier.builder.played[preset], earlier.edits.touch_chart)


def _platform(layout: Layout, presets: list[Preset], migrations: Migrations) -> Platform:
    skipped = tuple(Unchecked(f"preset {name}", why) for name, why in layout.lost_presets().items())
    schemas = kubernetes_schemas(layout.profile.kubernetes_version)
    return Platform(
        layout.profile, layout.files, schemas, {each.label: each for each in presets}, migrations, skipped
    )

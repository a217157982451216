"""Builds the Platform of one commit."""

from collections.abc import Iterable, Set

from bot.git.tree import Tree, within
from bot.layouts.bundles import BundlesLayout
from bot.layouts.installer import Installer
from bot.layouts.layout import Layout
from bot.layouts.migrations import read_migrations
from bot.layouts.packages import PackagesLayout
from bot.render.renderer import Renderer
from rules.model.platform import Platform
from rules.model.profile import Profile


def layout_of(tree: Tree, profile: Profile) -> Layout:
    bundled = profile.bundles.config_map and tree.is_folder(f"{profile.root_chart}/bundles")
    return BundlesLayout(tree, profile) if bundled else PackagesLayout(tree, profile)


def has_platform(tree: Tree, profile: Profile) -> bool:
    return bool(profile.root_chart) and tree.is_file(f"{profile.root_chart}/Chart.yaml")


def touches(paths: Set[str], tree: Tree, inputs: Iterable[str]) -> bool:
    """Whether any of the paths is in these files and folders, or behind a link in them."""
    reached = {real for each in inputs for real in (each, *tree.reach(each))}
    return any(within(path, real) or within(real, path) for real in reached for path in paths)


def platform_inputs(profile: Profile) -> tuple[str, ...]:
    return (profile.root_chart, profile.packages_folder, *profile.migrations.folders, *profile.watched_files)


def build_platform(layout: Layout, renderer: Renderer, only: str | None = None) -> Platform:
    # All are made first, so that their root charts render side by side.
    installers = [
        Installer(layout, renderer, setup) for setup in layout.setups() if only in (None, setup.preset)
    ]
    presets = [installer.install() for installer in installers]
    return Platform(layout.profile, {preset.label: preset for preset in presets}, read_migrations(layout))

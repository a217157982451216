"""What it takes to install a commit: a profile that fits it, and Helm."""

from collections.abc import Callable
from contextlib import closing
from functools import cache, partial
from importlib import import_module

from bot.errors import CozybotError
from bot.git.tree import Tree
from bot.layouts.platform import has_platform
from bot.layouts.turns import meanwhile
from bot.profiles import CONFIG_FILE, load_profile
from bot.render.helm import Helm, find_helm
from bot.render.renderer import Renderer
from bot.request import Request
from rules.model.profile import Profile


def renderer_for(request: Request, *, for_rules: bool = False) -> closing[Renderer]:
    on_render = _loading_rules(request.on_render) if for_rules else request.on_render
    helm = Helm(find_helm(offline=request.offline))
    return closing(Renderer(helm, request.cache_dir, request.progress, on_render))


def platform_profile(*trees: Tree) -> Profile:
    profile = load_profile(*trees)
    if not any(has_platform(tree, profile) for tree in trees):
        problem = (
            f"there is no {profile.root_chart}/Chart.yaml"
            if profile.root_chart
            else "its layout is not known"
        )
        raise CozybotError(
            f"This repository has no platform: {problem}. In {CONFIG_FILE}, set rootChart to the chart "
            "that installs it, or flux.clusters to the folder that Flux starts in for each cluster."
        )
    return profile


def _loading_rules(on_render: Callable[[bool], None]) -> Callable[[bool], None]:
    """The rules take a tenth of a short check to import. So that is done late, or while Helm is busy."""
    load = cache(lambda: meanwhile(partial(import_module, "rules.catalog")))

    def noted(cached: bool) -> None:
        on_render(cached)
        if not cached:
            load()

    return noted

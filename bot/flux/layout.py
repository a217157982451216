"""The layout in which Flux follows Kustomizations from a folder, or installs an umbrella chart."""

from collections.abc import Callable, Sequence

from bot.flux.artifact import Files
from bot.flux.entries import entry_points
from bot.flux.site import ClusterSetup, FluxSite
from bot.flux.workshop import Workshop
from bot.git.tree import Tree
from bot.layouts.access import Access
from bot.layouts.layout import Layout
from bot.layouts.setup import Declared, Setup
from bot.layouts.site import Site
from bot.layouts.turns import R, T
from bot.render.cache import Cache
from bot.render.renderer import Renderer
from rules.model.profile import Profile
from rules.model.release import Chart, Render


class FluxLayout(Layout):
    # Charts are downloaded, and can change under one commit.
    is_repeatable = False

    def __init__(self, tree: Tree, profile: Profile, access: Access, base: Layout | None = None) -> None:
        """`base` is the other side of a change. It is installed first, and vouches for the hosts it uses."""
        super().__init__(tree, profile)
        self._access, self._base = access, base
        self._workshop: Workshop | None = None

    def own_setups(self) -> list[Setup]:
        clusters = entry_points(self.tree, self.profile)
        umbrella = self.profile.root_chart and self.tree.is_file(f"{self.profile.root_chart}/Chart.yaml")
        return [
            *(ClusterSetup(name, Chart(folder)) for name, folder in clusters.items()),
            *(super().own_setups() if umbrella else ()),
        ]

    def each(self, install: Callable[[T], R], items: Sequence[T]) -> list[R]:
        """In order, since the hosts that a chart may come from depend on what was installed before it."""
        return list(map(install, items))

    def site(self, renderer: Renderer, given: Render) -> Site:
        if self._workshop is None:
            hosts = None
            if isinstance(base := self._base, FluxLayout):
                hosts = base._workshop.hosts if base._workshop else set()
            self._workshop = Workshop(Files(self.tree), self.profile, renderer, self._access, hosts)
        return FluxSite(self._workshop, given)

    def declared(self, root: Render, cache: Cache) -> Declared:
        return Declared()

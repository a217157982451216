"""Two commits -> two platforms -> rules -> a report. The server and the command line both call this."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache, partial
from importlib import import_module
from pathlib import Path

from msgspec import Struct, field
from msgspec.structs import replace

from bot.backports.branches import branch_name
from bot.compare import Comparison
from bot.errors import CozybotError
from bot.git.repository import Repository
from bot.git.tree import Tree, trees
from bot.layouts.access import Access, Networks
from bot.layouts.platform import PlatformBuilder, has_platform, layout_of
from bot.layouts.turns import meanwhile
from bot.profiles import CONFIG_FILE, load_profile
from bot.render.helm import Helm, find_helm
from bot.render.renderer import Renderer
from rules.diff import summarise
from rules.model.change import PullContext
from rules.model.platform import Platform
from rules.model.profile import Profile
from rules.report import Changes, Report, Waiver
from rules.unchecked import unchecked

Progress = Callable[[str], None]


def _ignore(_: object) -> None:
    """Not a lambda, since the server sends requests to other processes."""


class Request(Struct, frozen=True, kw_only=True):
    repo: Path
    cache_dir: Path
    # None stands for the work tree, with its uncommitted edits.
    head: str | None = None
    offline: bool = False
    # The private addresses that charts may come from. A server must set this. See `Access`.
    private_networks: Networks | None = None
    progress: Progress = _ignore
    # Told, for each render that is asked for, whether the cache had it.
    on_render: Callable[[bool], None] = _ignore

    @property
    def access(self) -> Access:
        return Access(self.offline, self.private_networks)


class CheckRequest(Request, frozen=True, kw_only=True):
    base: str
    pull: PullContext = field(default_factory=PullContext)
    # Revisions to try the change on, besides those that its labels ask for.
    backports: tuple[str, ...] = ()
    waivers: tuple[Waiver, ...] = ()


def check(request: CheckRequest) -> Report:
    with _workspace(_loading_rules(request)) as (repository, renderer):
        base = repository.commit(request.base)
        head, shown_head = _head(repository, request.head)
        fork = repository.merge_base(base, head)
        merged, conflicts = (head, {}) if fork == base else repository.merge(base, head)
        tip, old, new = trees(repository, base, *((fork, head) if conflicts else (base, merged)))
        comparison = Comparison(old, new, tip, _profile(tip, old, new), renderer, request.access)
        base_branch = request.pull.base_branch or branch_name(repository, request.base)
        change = comparison.change(replace(request.pull, base_branch=base_branch))
        from bot.backports.trial import Trial
        from bot.findings import of_change
        from bot.review import finish

        # A change that touches nothing of the platform renders nothing.
        untouched = Changes(
            identical_presets=tuple(each.preset for each in layout_of(new, comparison.profile).setups())
        )
        report = Report(
            base=base,
            head=shown_head,
            conflicts=tuple(conflicts),
            findings=of_change(change, comparison),
            changes=summarise(change) if change.head.presets else untouched,
            unchecked=unchecked(change.head, change.base),
        )
        report = Trial(comparison, change, report, head).run(request.backports)
        return finish(report, comparison, head, request.waivers)


def audit(request: Request) -> Report:
    from bot.findings import of_platform
    from bot.review import weighed

    with _workspace(request) as (repository, renderer):
        revision, shown = _head(repository, request.head)
        tree = Tree(repository, revision)
        profile = _profile(tree)
        builder = PlatformBuilder(layout_of(tree, profile, request.access), renderer)
        platform = builder.explored(builder.options()[0])
        findings = of_platform(platform, tree)
        report = Report(base=shown, head=shown, findings=findings, unchecked=unchecked(platform))
        return weighed(report, profile)


def render(request: Request, preset: str | None = None) -> Platform:
    with _workspace(request) as (repository, renderer):
        tree = Tree(repository, _head(repository, request.head)[0])
        layout = layout_of(tree, _profile(tree), request.access)
        if preset is not None and preset not in (names := [setup.preset for setup in layout.setups()]):
            raise CozybotError(f"There is no preset {preset!r}. This commit has {', '.join(names)}.")
        return PlatformBuilder(layout, renderer, [preset] if preset else []).plain()


def profile_at(repo: Path, revision: str) -> Profile:
    with Repository.open(repo) as repository:
        return load_profile(Tree(repository, repository.commit(revision)))


def _loading_rules(request: CheckRequest) -> CheckRequest:
    """The rules take a tenth of a short check to import. So that is done late, or while Helm is busy."""
    load = cache(lambda: meanwhile(partial(import_module, "rules.catalog")))

    def on_render(cached: bool) -> None:
        request.on_render(cached)
        if not cached:
            load()

    return replace(request, on_render=on_render)


@contextmanager
def _workspace(request: Request) -> Iterator[tuple[Repository, Renderer]]:
    with Repository.open(request.repo) as repository:
        helm = Helm(find_helm(offline=request.offline))
        with closing(Renderer(helm, request.cache_dir, request.progress, request.on_render)) as renderer:
            yield repository, renderer


def _head(repository: Repository, revision: str | None) -> tuple[str, str]:
    """The commit to read, and the one to name. The work tree goes by the commit that it is on."""
    if revision is None:
        return repository.work_tree_commit(), repository.commit("HEAD")
    return (commit := repository.commit(revision)), commit


def _profile(*trees: Tree) -> Profile:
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

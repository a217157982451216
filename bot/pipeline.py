"""Two commits -> two platforms -> rules -> a report. The server and the command line both call this."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from bot.errors import CozybotError
from bot.git.repository import Repository
from bot.git.tree import Tree
from bot.layouts.platform import build_platform, has_platform, layout_of, platform_inputs, touches
from bot.locate import Locator
from bot.profiles import CONFIG_FILE, load_profile
from bot.render.helm import Helm, find_helm
from bot.render.renderer import Renderer
from rules import engine
from rules.catalog import RULES
from rules.diff import summarise, touched_releases
from rules.model.platform import Change, Platform
from rules.model.profile import Profile
from rules.report import Changes, Finding, Report, Status
from rules.unchecked import unchecked

Progress = Callable[[str], None]


@dataclass(frozen=True, kw_only=True)
class Request:
    repo: Path
    cache_dir: Path
    # None stands for the work tree, with its uncommitted edits.
    head: str | None = None
    offline: bool = False
    progress: Progress = lambda _: None


@dataclass(frozen=True, kw_only=True)
class CheckRequest(Request):
    base: str
    base_branch: str | None = None


def check(request: CheckRequest) -> Report:
    with _workspace(request) as (repository, renderer):
        base = repository.commit(request.base)
        head, shown_head = _head(repository, request.head)
        fork = repository.merge_base(base, head)
        merged, conflicts = (head, ()) if fork == base else repository.merge(base, head)
        tip = Tree(repository, base)
        old, new = (
            (Tree(repository, fork), Tree(repository, head)) if conflicts else (tip, Tree(repository, merged))
        )
        report = Report(base=base, head=shown_head, conflicts=conflicts)
        return compare(report, old, new, _profile(tip, old, new), renderer)


def compare(report: Report, old: Tree, new: Tree, profile: Profile, renderer: Renderer) -> Report:
    """Fill the report with what going from one tree to the other does."""
    paths = new.repository.changed_paths(old.revision, new.revision)
    layouts = layout_of(old, profile), layout_of(new, profile)
    if not any(touches(paths, tree, platform_inputs(profile)) for tree in (old, new)):
        return replace(
            report, changes=Changes(identical_presets=tuple(s.preset for s in layouts[1].setups()))
        )
    base = build_platform(layouts[0], renderer) if has_platform(old, profile) else Platform(profile)
    change = Change(base, build_platform(layouts[1], renderer), paths)
    return replace(
        report,
        findings=_located(engine.judge(RULES, change, touched_releases(change)), old, new),
        changes=summarise(change),
        unchecked=unchecked(change.head, change.base),
    )


def audit(request: Request) -> Report:
    with _workspace(request) as (repository, renderer):
        revision, shown = _head(repository, request.head)
        tree = Tree(repository, revision)
        platform = build_platform(layout_of(tree, _profile(tree)), renderer)
        findings = _located(engine.audit(RULES, platform), tree, tree)
        return Report(base=shown, head=shown, findings=findings, unchecked=unchecked(platform))


def render(request: Request, preset: str | None = None) -> Platform:
    with _workspace(request) as (repository, renderer):
        tree = Tree(repository, _head(repository, request.head)[0])
        layout = layout_of(tree, _profile(tree))
        if preset is not None and preset not in (names := [setup.preset for setup in layout.setups()]):
            raise CozybotError(f"There is no preset {preset!r}. This commit has {', '.join(names)}.")
        return build_platform(layout, renderer, only=preset)


@contextmanager
def _workspace(request: Request) -> Iterator[tuple[Repository, Renderer]]:
    with Repository.open(request.repo) as repository:
        helm = Helm(find_helm(offline=request.offline))
        with Renderer.open(helm, request.cache_dir, request.progress) as renderer:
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
        raise CozybotError(f"This repository has no platform: {problem}. Set rootChart in {CONFIG_FILE}.")
    return profile


def _located(findings: Iterable[Finding], old: Tree, new: Tree) -> tuple[Finding, ...]:
    in_old, in_new = Locator(old), Locator(new)
    return tuple(
        replace(each, location=(in_old if each.status is Status.FIXED else in_new).locate(each.location))
        for each in findings
    )

"""Two commits -> two platforms -> rules -> a report. The server and the command line both call this.

Importing is a third of a short check, so each step does its own, if it can while git or Helm is busy.
"""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from msgspec.structs import replace

from bot.backports.branches import branch_name
from bot.errors import CozybotError
from bot.git.repository import Repository
from bot.git.sides import head_at, sides_of
from bot.git.tree import Tree
from bot.request import CheckRequest, Progress, Request
from rules.model.platform import Platform
from rules.model.profile import Profile
from rules.report import Report
from rules.unchecked import unchecked

__all__ = ["CheckRequest", "Progress", "Request", "audit", "check", "profile_at", "render"]


def check(request: CheckRequest) -> Report:
    with Repository.open(request.repo) as repository, ThreadPoolExecutor() as git:
        sides = git.submit(sides_of, repository, request.base, request.head)
        branch = git.submit(lambda: request.pull.base_branch or branch_name(repository, request.base))
        from bot.compare import Comparison
        from bot.workspace import platform_profile, renderer_for

        with renderer_for(request, for_rules=True) as renderer:
            head, tip, old, new, conflicts = sides.result()
            comparison = Comparison(old, new, tip, platform_profile(tip, old, new), renderer, request.access)
            change = comparison.change(replace(request.pull, base_branch=branch.result()))
            from bot.backports.trial import Trial
            from bot.findings import of_change
            from bot.review import finish

            report = Report(
                base=tip.revision,
                head=head.name,
                conflicts=conflicts,
                findings=of_change(change, comparison),
                changes=comparison.summary(change),
                unchecked=unchecked(change.head, change.base),
            )
            report = Trial(comparison, change, report, head.commit).run(request.backports)
            return finish(report, comparison, head.commit, request.waivers)


def audit(request: Request) -> Report:
    from bot.findings import of_platform
    from bot.layouts.platform import PlatformBuilder, layout_of
    from bot.review import weighed
    from bot.workspace import platform_profile, renderer_for

    with Repository.open(request.repo) as repository, renderer_for(request) as renderer:
        head = head_at(repository, request.head)
        tree = Tree(repository, head.commit)
        profile = platform_profile(tree)
        builder = PlatformBuilder(layout_of(tree, profile, request.access), renderer)
        platform = builder.explored(builder.options()[0])
        findings = of_platform(platform, tree)
        report = Report(base=head.name, head=head.name, findings=findings, unchecked=unchecked(platform))
        return weighed(report, profile)


def render(request: Request, preset: str | None = None) -> Platform:
    from bot.layouts.platform import PlatformBuilder, layout_of
    from bot.workspace import platform_profile, renderer_for

    with Repository.open(request.repo) as repository, renderer_for(request) as renderer:
        tree = Tree(repository, head_at(repository, request.head).commit)
        layout = layout_of(tree, platform_profile(tree), request.access)
        if preset is not None and preset not in (names := [setup.preset for setup in layout.setups()]):
            raise CozybotError(f"There is no preset {preset!r}. This commit has {', '.join(names)}.")
        return PlatformBuilder(layout, renderer, [preset] if preset else []).plain()


def profile_at(repo: Path, revision: str) -> Profile:
    from bot.profiles import load_profile

    with Repository.open(repo) as repository:
        return load_profile(Tree(repository, repository.commit(revision)))

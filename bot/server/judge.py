"""Fetches a pull request or a merge group, gathers what is known of it, and runs the pipeline."""

from dataclasses import dataclass

from bot import pipeline
from bot.backports.branches import Branches
from bot.git.repository import Repository as Clone
from bot.github.app import App
from bot.github.errors import TransientError
from bot.github.mirror import RELEASE_PREFIX, Mirror
from bot.github.model import PullRequest, Repository
from bot.github.triggers import CheckMergeGroup
from bot.layouts.access import Networks
from bot.server.ledger import Ledger
from bot.server.pages import Pages
from bot.server.storage import Storage
from bot.server.verdict import SUPERSEDED, Verdict, from_report, held
from rules.model.change import PullContext
from rules.model.profile import Profile

# What `/cozy backport` with no branch asks for.
NEWEST_RELEASE = ""


@dataclass(frozen=True)
class Judge:
    app: App
    storage: Storage
    ledger: Ledger
    pages: Pages
    private_networks: Networks

    def mirror(self, repository: Repository, pull: PullRequest) -> Mirror:
        path, token = self.storage.mirror(repository), self.app.token(repository)
        return Mirror(path, pull.clone_url, token, self.app.host.ca_file)

    def pull(self, repository: Repository, pull: PullRequest, *, with_page: bool = True) -> Verdict:
        mirror, entry = self.mirror(repository, pull), self.ledger.of(repository, pull.number)
        base = mirror.fetch_pull(pull)
        profile = pipeline.profile_at(mirror.path, base)
        if pull.is_fork and not profile.review.render_forks and not entry.is_approved(pull.head):
            return held(pull.head)
        backports = _fetched_targets(mirror, pull, profile, entry.backports())
        context = PullContext(
            base_branch=pull.base_branch,
            labels=pull.labels,
            body=pull.description,
            added_by_others=self._added_by_others(repository, pull, base, profile.migrations.folders),
        )
        report = pipeline.check(
            pipeline.CheckRequest(
                repo=mirror.path,
                base=base,
                head=pull.head,
                cache_dir=self.storage.cache(repository),
                private_networks=self.private_networks,
                pull=context,
                backports=backports,
                waivers=entry.waivers(),
            )
        )
        link = self.pages.publish(repository, report) if with_page else None
        return from_report(report, link, asked=bool(backports))

    def merge_group(self, group: CheckMergeGroup) -> Verdict:
        repository = group.repository
        with self.app.client(repository) as github:
            pull = github.pull(group.number)
        mirror = self.mirror(repository, pull)
        try:
            mirror.fetch_merge_group(group.number, group.branch)
        except TransientError:
            if not mirror.has_branch(group.branch):
                return SUPERSEDED
            raise
        report = pipeline.check(
            pipeline.CheckRequest(
                repo=mirror.path,
                base=group.base,
                head=group.head,
                cache_dir=self.storage.cache(repository),
                private_networks=self.private_networks,
                pull=PullContext(base_branch=pull.base_branch, body=pull.description),
                waivers=self.ledger.of(repository, group.number).waivers(),
            )
        )
        return from_report(report, self.pages.publish(repository, report))

    def _added_by_others(
        self, repository: Repository, pull: PullRequest, base: str, folders: tuple[str, ...]
    ) -> dict[int, tuple[str, ...]]:
        """Read with git, since the API would cost a call for each open pull request."""
        mirror = self.mirror(repository, pull)
        if not folders or not (own := mirror.added_files(base, pull.head, folders)):
            return {}
        with self.app.client(repository) as github:
            others = [number for number in github.open_pulls_into(pull.base_branch) if number != pull.number]
        # A pull request that is stacked on this one has the very same file, and is no rival.
        added = {
            number: mirror.added_files(base, head, folders) - own
            for number, head in mirror.fetch_heads(others).items()
        }
        return {number: tuple(sorted(path for path, _ in files)) for number, files in added.items() if files}


def _fetched_targets(
    mirror: Mirror, pull: PullRequest, profile: Profile, asked: list[str]
) -> tuple[str, ...]:
    """The branches that commands ask for. Those that the profile names are fetched with them."""
    lines = profile.backports
    labelled = [target for target in lines.labels.values() if isinstance(target, str)]
    names = {lines.main_branch, lines.branch_prefix, *labelled, *asked} - {
        NEWEST_RELEASE,
        pull.default_branch,
    }
    mirror.fetch_branches(sorted(name for name in names if not name.startswith(RELEASE_PREFIX)))
    if NEWEST_RELEASE not in asked:
        return tuple(asked)
    with Clone.open(mirror.path) as clone:
        releases = Branches(clone, lines).releases
    # Where there is none, the pattern makes the report say so.
    newest = releases[0].name if releases else f"{lines.branch_prefix}X.Y"
    return tuple(newest if name == NEWEST_RELEASE else name for name in asked)

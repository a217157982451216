"""Fetches a pull request or a merge group, gathers what is known of it, and runs the pipeline."""

import logging
import re
from collections.abc import Callable
from dataclasses import dataclass

from bot import pipeline
from bot.backports.branches import Branches
from bot.errors import LimitError
from bot.git.repository import Repository as Clone
from bot.github.app import App
from bot.github.errors import TransientError
from bot.github.mirror import RELEASE_PREFIX, Mirror, RemoteError
from bot.github.model import PullRequest, Repository
from bot.github.triggers import CheckMergeGroup
from bot.layouts.access import Networks
from bot.server import metrics, worker
from bot.server.ledger import Ledger
from bot.server.pages import Pages
from bot.server.storage import Storage
from bot.server.verdict import SUPERSEDED, Verdict, held
from bot.server.workers import Workers
from rules.model.change import PullContext
from rules.model.profile import Profile

log = logging.getLogger(__name__)

# git and Helm tell it only in words.
_FULL_DISK = re.compile(r"no space left on device|disk quota exceeded|out of diskspace", re.IGNORECASE)
# What `/cozy backport` with no branch asks for.
NEWEST_RELEASE = ""


@dataclass(frozen=True)
class Judge:
    app: App
    storage: Storage
    ledger: Ledger
    pages: Pages
    workers: Workers
    private_networks: Networks

    def pull(self, repository: Repository, pull: PullRequest, *, with_page: bool = True) -> Verdict:
        return self._repairing(repository, pull, lambda: self._pull(repository, pull, with_page))

    def merge_group(self, group: CheckMergeGroup) -> Verdict:
        with self.app.client(group.repository) as github:
            pull = github.pull(group.number)
        return self._repairing(group.repository, pull, lambda: self._merge_group(group, pull))

    def has_branch(self, repository: Repository, pull: PullRequest, name: str) -> bool:
        with self.storage.using(repository):
            return self._mirror(repository, pull).has_branch(name)

    def _repairing(self, repository: Repository, pull: PullRequest, judge: Callable[[], Verdict]) -> Verdict:
        """A failure is the pull request's only if the mirror and the machine are sound."""
        mirror = self._mirror(repository, pull)
        try:
            with self.storage.using(repository):
                try:
                    return judge()
                except (RemoteError, LimitError):
                    raise
                except Exception as error:
                    cache_is_sound = not self.storage.cache(repository).is_file()
                    if _FULL_DISK.search(str(error)) or (cache_is_sound and mirror.is_sound()):
                        raise
                    log.warning("the mirror or the cache is damaged, and will be made anew: %s", error)
            self.storage.remove(repository.id)
            with self.storage.using(repository):
                return judge()
        except Exception as error:
            if _FULL_DISK.search(str(error)):
                self.storage.prune()
            elif not isinstance(error, OSError):
                raise
            raise TransientError(f"The server's machine has a fault: {error}") from None

    def _mirror(self, repository: Repository, pull: PullRequest) -> Mirror:
        path, token = self.storage.mirror(repository), self.app.token(repository)
        return Mirror(path, pull.clone_url, token, self.app.host.ca_file)

    def _check(
        self, repository: Repository, request: pipeline.CheckRequest, with_page: bool = True
    ) -> Verdict:
        verdict, page, cached = self.workers.run(worker.check, request, with_page)
        metrics.RENDERS.labels("hit").inc(cached[True])
        metrics.RENDERS.labels("miss").inc(cached[False])
        link = self.pages.publish(repository, page) if page else None
        return verdict.linked(link) if link else verdict

    def _pull(self, repository: Repository, pull: PullRequest, with_page: bool) -> Verdict:
        mirror, entry = self._mirror(repository, pull), self.ledger.of(repository, pull.number)
        base = mirror.fetch_pull(pull)
        profile = self.workers.run(pipeline.profile_at, mirror.path, base)
        if pull.is_fork and not profile.review.render_forks and not entry.is_approved(pull.head):
            return held(pull.head)
        backports = _fetched_targets(mirror, pull, profile, entry.backports())
        context = PullContext(
            base_branch=pull.base_branch,
            labels=pull.labels,
            body=pull.description,
            added_by_others=self._added_by_others(repository, pull, base, profile.migrations.folders),
        )
        request = pipeline.CheckRequest(
            repo=mirror.path,
            base=base,
            head=pull.head,
            cache_dir=self.storage.cache(repository),
            private_networks=self.private_networks,
            pull=context,
            backports=backports,
            waivers=entry.waivers(),
        )
        return self._check(repository, request, with_page)

    def _merge_group(self, group: CheckMergeGroup, pull: PullRequest) -> Verdict:
        repository = group.repository
        mirror = self._mirror(repository, pull)
        try:
            mirror.fetch_merge_group(group.number, group.branch)
        except TransientError:
            if not mirror.has_branch(group.branch):
                return SUPERSEDED
            raise
        # Backports have been tried on the pull request, and never change a verdict.
        backport_labels = self.workers.run(pipeline.profile_at, mirror.path, group.base).backports.labels
        labels = tuple(each for each in pull.labels if each not in backport_labels)
        request = pipeline.CheckRequest(
            repo=mirror.path,
            base=group.base,
            head=group.head,
            cache_dir=self.storage.cache(repository),
            private_networks=self.private_networks,
            pull=PullContext(base_branch=pull.base_branch, labels=labels, body=pull.description),
            waivers=self.ledger.of(repository, group.number).waivers(),
        )
        return self._check(repository, request)

    def _added_by_others(
        self, repository: Repository, pull: PullRequest, base: str, folders: tuple[str, ...]
    ) -> dict[int, tuple[str, ...]]:
        """Read with git, since the API would cost a call for each open pull request."""
        mirror = self._mirror(repository, pull)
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

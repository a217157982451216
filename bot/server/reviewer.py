"""The steps of a review. Any of them may run again, after a failure at GitHub or the death of the process."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from bot.errors import CozybotError
from bot.github.app import App
from bot.github.errors import RefusedError, TransientError
from bot.github.model import CheckOutput, PullRequest, Repository
from bot.github.run_label import run_label
from bot.github.triggers import BranchMoved, CheckCommit, CheckMergeGroup, CheckPull
from bot.server import metrics
from bot.server.judge import Judge
from bot.server.ledger import Ledger, state_of
from bot.server.remarks import MARKER, Remarks
from bot.server.verdict import PROVISIONAL, SUPERSEDED, Verdict, from_error
from rules.words import count

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    """A check run in progress, and the pull request as it was at the start."""

    id: int
    repository: Repository
    pull: PullRequest


class Reviewer:
    def __init__(self, app: App, ledger: Ledger, judge: Judge) -> None:
        self._app = app
        self._ledger = ledger
        self._judge = judge

    def find_pulls(self, trigger: CheckCommit) -> list[int]:
        with self._app.client(trigger.repository) as github:
            return github.open_pulls_at(trigger.sha)

    def behind(self, trigger: BranchMoved) -> list[int]:
        return self._ledger.behind(trigger.repository, trigger.branch, trigger.tip)

    def expects_pulls(self, trigger: BranchMoved) -> bool:
        return trigger.is_default or self._ledger.is_base(trigger.repository, trigger.branch)

    def unsettled(self, repository: Repository) -> list[int]:
        """The open pull requests with no verdict on their present state, and those that closed unnoticed."""
        settled = self._ledger.settled(repository)
        with self._app.client(repository) as github:
            states = {pull.number: state_of(pull) for pull in github.open_pulls()}
        numbers = {number for number, state in states.items() if settled.get(number) != state}
        return sorted(numbers | (settled.keys() - states.keys()), reverse=True)

    def read(self, trigger: CheckPull) -> tuple[PullRequest, list[int]]:
        """The pull request as it is now, and those that no longer share their commit's verdict with it."""
        entry = self._ledger.of(trigger.repository, trigger.number)
        try:
            pull = self._pull(trigger.repository, trigger.number)
        except RefusedError:  # GitHub deletes spam, which every catch-up would otherwise ask for again.
            entry.close()
            raise
        seen = entry.seen()
        if seen is None or not seen.is_open or (pull.is_open and pull.head == seen.head):
            return pull, []
        return pull, self._ledger.open_at(trigger.repository, seen.head, besides=pull.number)

    def has_changed(self, repository: Repository, pull: PullRequest) -> bool:
        """Whether a check would now say something other than the published one."""
        entry = self._ledger.of(repository, pull.number)
        seen = entry.seen()
        if seen is None or not pull.is_open or seen.settled != state_of(pull):
            return True
        try:
            verdict = self._judged(pull.head, lambda: self._judge.pull(repository, pull, with_page=False))
        except TransientError:  # The full check tries again, and reports it if that does not help.
            return seen.outcome != PROVISIONAL
        if verdict.outcome == seen.outcome:
            entry.record(verdict.base, verdict.outcome, verdict.findings)
        return verdict.outcome != seen.outcome

    def withdraw(self, repository: Repository, pull: PullRequest) -> None:
        """Conclude what an interrupted job has left on a head that gets no further check."""
        seen = self._ledger.of(repository, pull.number).seen()
        if seen and seen.is_open and not seen.settled and not (pull.is_open and pull.head == seen.head):
            # GitHub can forget a commit that was pushed away.
            with suppress(RefusedError), self._app.client(repository) as github:
                github.cancel_checks(seen.head, run_label(pull.number, ""))

    def note(self, repository: Repository, pull: PullRequest) -> None:
        self._ledger.of(repository, pull.number).note(pull)

    def start(self, repository: Repository, pull: PullRequest, job_id: str) -> Run:
        with self._app.client(repository) as github:
            return Run(github.start_check(pull.head, run_label(pull.number, job_id)), repository, pull)

    def start_merge_group(self, group: CheckMergeGroup, job_id: str) -> int:
        with self._app.client(group.repository) as github:
            return github.start_check(group.head, run_label(None, job_id))

    def judge(self, repository: Repository, pull: PullRequest) -> Verdict:
        try:
            return self._judged(pull.head, lambda: self._judge.pull(repository, pull))
        except TransientError:
            if not self._pull(repository, pull.number).still_proposes(pull):
                return SUPERSEDED
            raise

    def judge_merge_group(self, group: CheckMergeGroup) -> Verdict:
        return self._judged(group.head, lambda: self._judge.merge_group(group))

    def twins(self, repository: Repository, pull: PullRequest) -> list[PullRequest]:
        """The other open pull requests with this head."""
        if not self._ledger.open_at(repository, pull.head, besides=pull.number):
            return []
        # The ledger can be behind, and can name a pull request that GitHub has since deleted.
        with self._app.client(repository) as github:
            others = [github.pull(each) for each in github.open_pulls_at(pull.head) if each != pull.number]
        return [other for other in others if other.head == pull.head]

    def conclude(self, repository: Repository, run_id: int, output: CheckOutput, accepted_at: float) -> None:
        with self._app.client(repository) as github:
            github.conclude_check(run_id, output)
        metrics.CHECKS.labels(output.conclusion).inc()
        metrics.VERDICT_SECONDS.observe(time.time() - accepted_at)
        log.info("check run %d: %s", run_id, output.conclusion)

    def record(self, run: Run, verdict: Verdict) -> None:
        self._ledger.of(run.repository, run.pull.number).record(
            verdict.base, verdict.outcome, verdict.findings
        )

    def settle(self, run: Run) -> None:
        self._ledger.of(run.repository, run.pull.number).settle(run.pull)

    def comment(self, run: Run, verdict: Verdict, output: CheckOutput) -> None:
        """A pull request that has moved on is left to its next job."""
        if verdict.comment == "leave" or not self._pull(run.repository, run.pull.number).still_proposes(
            run.pull
        ):
            return
        with _despite_refusal("the comment"), self._app.client(run.repository) as github:
            github.put_comment(run.pull.number, verdict.text, create=verdict.comment == "post")
        if verdict.remarks:  # If comments are refused, this leaves annotations.
            with _despite_refusal("a comment on a line"):
                self._remark(run, verdict.remarks, output)

    def _remark(self, run: Run, remarks: Remarks, output: CheckOutput) -> None:
        with self._app.client(run.repository) as github:
            posted = github.line_comments(run.pull.number, MARKER)
        if missing := remarks.missing(posted):
            self._post_review(run, remarks, missing, output)
        with self._app.client(run.repository) as github:
            for comment_id, body in remarks.edits(posted):
                github.edit_line_comment(run.pull.number, comment_id, body)

    def _post_review(self, run: Run, remarks: Remarks, ids: list[str], output: CheckOutput) -> None:
        body = (
            f"cozybot has {count(len(ids), 'new finding')} on these lines. Its comment has the whole review."
        )
        try:
            with self._app.client(run.repository) as github:
                github.post_review(run.pull, body, [remarks.standing[each].comment for each in ids])
        except TransientError:
            raise
        except CozybotError as error:
            # One bad anchor fails the whole review, and GitHub does not say which.
            log.warning("annotating, since the review was refused: %s", error)
            annotations = (*output.annotations, *(remarks.wanted[each] for each in ids))
            with self._app.client(run.repository) as github:
                github.conclude_check(run.id, replace(output, annotations=annotations))

    def _pull(self, repository: Repository, number: int) -> PullRequest:
        with self._app.client(repository) as github:
            return github.pull(number)

    def _judged(self, head: str, judge: Callable[[], Verdict]) -> Verdict:
        try:
            with metrics.REVIEW_SECONDS.time():
                return judge()
        except TransientError:
            raise
        except Exception as error:
            log.warning("no verdict on %s: %r", head, error, exc_info=not isinstance(error, CozybotError))
            return from_error(error, head)


@contextmanager
def _despite_refusal(what: str) -> Iterator[None]:
    """The job goes on to its end, or the timer would check the pull request again and again."""
    try:
        yield
    except RefusedError as error:
        log.warning("%s was refused: %s", what, error)

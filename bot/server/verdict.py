"""What a job tells GitHub in the end."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from bot.errors import CozybotError
from bot.github.model import CheckOutput, PullRequest
from bot.reports.escape import code
from bot.reports.markdown import markdown
from bot.reports.wording import headline
from bot.server.remarks import Remarks, remarks_on
from rules.report import Report, Status

MAX_REASON_CHARACTERS = 2000
# The outcome of a check that a passing fault kept from its verdict. The timer tries it again.
PROVISIONAL = "provisional"


class Waivable(NamedTuple):
    id: str
    rule: str
    fingerprint: str


@dataclass(frozen=True)
class Verdict:
    output: CheckOutput
    # The comment's text. It has no link, which would differ on every run.
    text: str
    comment: Literal["post", "update-only", "leave"]
    # Equal for two verdicts that would have people do the same.
    outcome: str
    # The rest is known only where there is a report.
    base: str | None = None
    findings: tuple[Waivable, ...] = ()
    remarks: Remarks | None = None

    @property
    def passes(self) -> bool:
        return self.output.conclusion == "success"

    def linked(self, link: str) -> "Verdict":
        summary = f"{self.text}\n[Open the full report]({link})\n"
        return replace(self, output=replace(self.output, summary=summary, link=link))

    def shared_with(self, twins: Sequence[tuple[PullRequest, "Verdict"]]) -> CheckOutput:
        """GitHub keeps one verdict for a commit, so it passes only if all of its pull requests do."""
        # A twin that has moved on no longer has this commit.
        failed = [(pull, verdict) for pull, verdict in twins if not verdict.passes and verdict != SUPERSEDED]
        if not self.passes or not failed:
            return self.output
        pull, verdict = failed[0]
        notice = (
            f"This commit is also the head of #{pull.number}, into {code(pull.base_branch)}, and GitHub "
            "keeps one verdict for a commit. To part the two, close or push to either. "
            f"This is the review of #{pull.number}."
        )
        output = verdict.output
        return replace(
            output, title=f"#{pull.number}: {output.title}", summary=f"> {notice}\n\n{output.summary}"
        )


def _plain(conclusion: str, title: str, text: str, comment: Literal["update-only", "leave"]) -> Verdict:
    return Verdict(CheckOutput(conclusion, title, text), text, comment, _digest(text))


def _digest(*facts: object) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()


# GitHub counts `cancelled` and `action_required` as not passed, unlike `neutral` and `skipped`.
SUPERSEDED = _plain(
    "cancelled", "Superseded", "Things moved on before this commit could be checked.", "leave"
)


def held(head: str) -> Verdict:
    text = (
        f"**cozybot has not checked {head}.**\n\nThis repository renders a commit from a fork only after "
        "somebody with write access has seen it and commented `/cozy check`."
    )
    return _plain("action_required", "Waiting for a maintainer's /cozy check", text, "update-only")


def from_report(report: Report, *, asked: bool = False) -> Verdict:
    """`asked` says that somebody is waiting for the comment, even if there is nothing to report."""
    text, remarks = markdown(report), remarks_on(report)
    findings = [*report.findings, *(each for backport in report.backports for each in backport.findings)]
    news = [(each.status, each.fingerprint) for each in findings if each.status is not Status.EXISTING]
    picks = [(each.target, each.outcome) for each in report.backports]
    return Verdict(
        CheckOutput(report.conclusion, headline(report), text, None, remarks.annotations),
        text,
        "post" if report.noteworthy or asked else "update-only",
        _digest(report.conclusion, news, picks, report.conflicts),
        report.base,
        tuple(Waivable(each.id, each.rule, each.fingerprint) for each in report.having(Status.NEW)),
        remarks,
    )


def provisional(error: Exception, head: str) -> Verdict:
    return replace(from_error(error, head), outcome=PROVISIONAL)


def from_error(error: Exception, head: str) -> Verdict:
    reason = str(error) if isinstance(error, CozybotError) else f"cozybot crashed: {error!r}"
    text = (
        f"**cozybot could not check {head}.**\n\n"
        f"{code(reason[:MAX_REASON_CHARACTERS])}\n\n"
        "Comment `/cozy check` to try again."
    )
    return _plain("failure", "Could not check this pull request", text, "update-only")

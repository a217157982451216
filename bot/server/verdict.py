"""What a job tells GitHub in the end."""

from dataclasses import dataclass
from typing import Literal

from bot.errors import CozybotError
from bot.reports.escape import code
from bot.reports.markdown import markdown
from bot.reports.wording import headline
from rules.report import Report

MAX_REASON_CHARACTERS = 2000


@dataclass(frozen=True)
class Verdict:
    conclusion: str
    title: str
    text: str
    comment: Literal["post", "update-only", "leave"]


# GitHub counts `cancelled` as not passed, unlike `neutral` and `skipped`.
SUPERSEDED = Verdict(
    "cancelled", "Superseded", "The pull request changed before this commit could be checked.", "leave"
)


def from_report(report: Report) -> Verdict:
    comment: Literal["post", "update-only"] = "post" if report.noteworthy else "update-only"
    return Verdict(report.conclusion, headline(report), markdown(report), comment)


def from_error(error: Exception, head: str) -> Verdict:
    reason = str(error) if isinstance(error, CozybotError) else f"cozybot crashed: {error!r}"
    text = (
        f"**cozybot could not check {head}.**\n\n"
        f"{code(reason[:MAX_REASON_CHARACTERS])}\n\n"
        "Comment `/cozy check` to try again."
    )
    return Verdict("failure", "Could not check this pull request", text, "update-only")

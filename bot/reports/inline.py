"""A finding as a comment on its line."""

from bot.reports.escape import block, code, printable
from bot.reports.findings import explanation, heading
from rules.report import Finding

LONGEST_SUGGESTION = 2000


def inline_comment(finding: Finding) -> str:
    anchor, location = finding.anchor, finding.location
    lines = (anchor and anchor.suggestion) or ""
    # A suggestion is committed as it is shown, so one that escaping would alter is not made.
    usable = lines and printable(lines) == lines and len(lines) <= LONGEST_SUGGESTION
    # It may stand at the fix, in another file than the cause.
    elsewhere = bool(anchor and location and anchor.path != location.path)
    body = explanation(finding, block(lines, "suggestion") if usable else "")
    return f"{heading(finding, place=elsewhere)}\n\n{body}\n"


def inline_fixed(rule: str) -> str:
    return f"✅ **Fixed.** {code(rule)} no longer finds this.\n"

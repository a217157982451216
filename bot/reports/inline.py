"""A finding as a comment on its line."""

from bot.reports.escape import block, code, printable
from bot.reports.findings import explanation, heading
from rules.report import Finding

LONGEST_SUGGESTION = 2000


def inline_comment(finding: Finding) -> str:
    suggestion = finding.anchor.suggestion if finding.anchor else None
    # A suggestion is committed as it is shown, so one that escaping would alter is not made.
    if suggestion and printable(suggestion) == suggestion and len(suggestion) <= LONGEST_SUGGESTION:
        return f"{heading(finding, place=False)}\n\n{explanation(finding, block(suggestion, 'suggestion'))}\n"
    return f"{heading(finding, place=False)}\n\n{explanation(finding)}\n"


def inline_fixed(rule: str) -> str:
    return f"✅ **Fixed.** {code(rule)} no longer finds this.\n"

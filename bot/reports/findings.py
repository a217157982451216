"""One finding in Markdown."""

from collections.abc import Iterable

from bot.reports import wording
from bot.reports.escape import block, clipped, code, prose
from rules.report import Finding, Status
from rules.rule import Level
from rules.words import listing

# With these, one finding fits a comment even if each character takes four bytes.
LONGEST_MESSAGE = 4000
LONGEST_ADVICE = 1500
_ICONS = {Level.ERROR: "❌", Level.WARNING: "⚠️", Level.NOTE: "💡"}


def finding_text(finding: Finding, depth: int = 4) -> str:
    return f"{'#' * depth} {heading(finding)}\n\n{explanation(finding)}\n"


def heading(finding: Finding, *, place: bool = True) -> str:
    icon = "✅" if finding.status is Status.FIXED else "☑️" if finding.waiver else _ICONS[finding.level]
    parts = [f"{icon} **{wording.label(finding).capitalize()}** {code(finding.rule)}"]
    if place and finding.location:
        parts.append(f"at {code(clipped(wording.place(finding), 300))}")
    return " ".join(parts)


def explanation(finding: Finding, suggestion: str = "") -> str:
    message = prose(clipped(finding.message, LONGEST_MESSAGE))
    presets = [f"In {names(finding.presets)}"] if finding.presets else []
    if finding.status is Status.FIXED:
        return "\n\n".join([f"On the base: {message}", *(f"<sub>{each}</sub>" for each in presets)])
    parts = [message]
    if finding.waiver:
        parts.append(f"> {prose(wording.waived(finding.waiver))}")
    else:
        advice = prose(clipped(finding.help, LONGEST_ADVICE))
        parts.append(f"**To fix:** {advice}" if advice and finding.level > Level.NOTE else advice)
        parts.append(suggestion or (finding.edit and block(clipped(finding.edit, LONGEST_ADVICE), "yaml")))
    parts.append(f"<sub>{' · '.join([*presets, f'id {code(finding.id)}'])}</sub>")
    return "\n\n".join(filter(None, parts))


def names(values: Iterable[str]) -> str:
    return prose(listing((clipped(value, 100) for value in values), most=6))

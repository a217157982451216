"""Puts findings on their lines: as review comments inside the diff, and as annotations outside it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from bot.github.model import Annotation, LineComment
from bot.reports.escape import printable
from bot.reports.inline import inline_comment, inline_fixed
from bot.reports.wording import plain_text
from rules.report import Anchor, Finding, Report, Status
from rules.rule import Level

MARKER = "<!-- cozybot:finding "
# More would bury the pull request. The rest become annotations.
MOST_COMMENTS = 30
MOST_ANNOTATIONS = 500
# GitHub's limit is 64 KB, and a character can take four bytes.
LONGEST_ANNOTATION = 16_000
_MARKED = re.compile(rf"{MARKER}(\S+) (\S+) (\S+) -->")
_FIXED = "fixed"


class Remark(NamedTuple):
    """What a finding's comment should say."""

    # Changes when the comment must. Moved lines do not change it.
    version: str
    comment: LineComment
    # For a comment that stands elsewhere, where the suggestion would replace the wrong line.
    without_suggestion: str


@dataclass(frozen=True)
class Remarks:
    # By id, for every finding that the head has.
    standing: dict[str, Remark]
    # The findings that deserve a comment, each with the annotation to make if GitHub refuses that.
    wanted: dict[str, Annotation]
    annotations: tuple[Annotation, ...]
    # False where a chart did not render, which hides its other faults and does not fix them.
    complete: bool

    def missing(self, posted: Sequence[LineComment]) -> list[str]:
        known = {found[1] for comment in posted if (found := _MARKED.match(comment.body))}
        return [each for each in self.wanted if each not in known]

    def edits(self, posted: Sequence[LineComment]) -> Iterator[tuple[int, str]]:
        """The id and the new body of each comment that is out of date."""
        for comment in posted:
            if comment.id is None or not (found := _MARKED.match(comment.body)):
                continue
            finding_id, rule, version = found.groups()
            if remark := self.standing.get(finding_id):
                if version != remark.version:
                    in_place = (comment.path, comment.line) == (remark.comment.path, remark.comment.line)
                    yield comment.id, remark.comment.body if in_place else remark.without_suggestion
            elif version != _FIXED and (self.complete or _is_about_rendering(rule)):
                yield comment.id, _marked(finding_id, rule, _FIXED, inline_fixed(rule))


def remarks_on(report: Report) -> Remarks:
    wanted: dict[str, Annotation] = {}
    annotations = []
    new = report.having(Status.NEW)
    for finding in new:
        if (anchor := finding.anchor) and finding.level > Level.NOTE and not finding.waiver:
            annotation = _annotation(finding, anchor, blocks=finding.blocks and not report.advisory)
            if anchor.in_diff and len(wanted) < MOST_COMMENTS:
                wanted[finding.id] = annotation
            else:
                annotations.append(annotation)
    present = [*(each.finding for each in report.ignored), *report.having(Status.EXISTING), *new]
    return Remarks(
        {finding.id: _remark(finding) for finding in present},
        wanted,
        tuple(annotations[:MOST_ANNOTATIONS]),
        not any(_is_about_rendering(each.rule) and each.level is Level.ERROR for each in new),
    )


def _remark(finding: Finding) -> Remark:
    version = finding.fingerprint + ("-waived" if finding.waiver else "")
    anchor = finding.anchor or Anchor("", 0, in_diff=False)
    plain = replace(finding, anchor=anchor._replace(suggestion=None))
    body, plain_body = (
        _marked(finding.id, finding.rule, version, inline_comment(each)) for each in (finding, plain)
    )
    return Remark(version, LineComment(anchor.path, anchor.line, body), plain_body)


def _annotation(finding: Finding, anchor: Anchor, *, blocks: bool) -> Annotation:
    message = printable(plain_text(finding))
    title = f"{finding.rule} ({finding.id})"
    return Annotation(
        anchor.path, anchor.line, "failure" if blocks else "warning", title, message[:LONGEST_ANNOTATION]
    )


def _marked(finding_id: str, rule: str, version: str, text: str) -> str:
    return f"{MARKER}{finding_id} {rule} {version} -->\n{text}".rstrip()


def _is_about_rendering(rule: str) -> bool:
    return rule.startswith("render/")

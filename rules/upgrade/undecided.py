"""The root chart changes in a way that may or may not need a migration.

The simulated upgrade found no hazard, but a changed setting can mean something that no render shows.
Add a migration, or say in the description why running clusters are fine. It is only a note where there
is no description to read.

Fails: the default `host`, which every release is given, changes.

Passes: the same, with a migration, or with this in the description, which turns it into a note:

    Compatibility: every cluster sets `host` itself, so the default is never used.
"""

import re
from collections.abc import Iterator

from rules.model.change import Change
from rules.rule import Level, Problem, change_rule
from rules.upgrade.root_change import root_change
from rules.words import listing, quote

FEWEST_WORDS = 3
# A template's hints, and examples, are not the author's word.
_NOT_SAID = re.compile(r"<!--.*?(?:-->|\Z)|^```.*?(?:^```|\Z)", re.DOTALL | re.MULTILINE)
_LABEL = r"(?:(?:upgrade |backwards? )?compatibility(?: note)?|no migration(?: is)? (?:needed|required))"
_NOTE = re.compile(
    rf"^(?:#+ *{_LABEL}:? *\n\s*(?P<below>[^#\s].*)|[-*_ ]*{_LABEL}[*_]*:[*_ ]*(?P<beside>.*))",
    re.IGNORECASE | re.MULTILINE,
)


@change_rule("upgrade/undecided")
def rule(change: Change) -> Iterator[Problem]:
    found = root_change(change)
    if found is None or not found.doubts:
        return
    body = change.pull.body
    message = f"The upgrade shows no hazard, but what the change to {listing(found.doubts, most=6)} means "
    message += "for running clusters cannot be told from renders."
    if note := _note(body or ""):
        message, advice = (
            f"{message} The description says: {quote(note)}.",
            "The compatibility note is accepted.",
        )
    else:
        advice = "Add a migration, or a compatibility note in the description that says why none is needed."
    yield Problem(
        key=(),
        level=Level.NOTE if note or body is None else Level.WARNING,
        message=message,
        help=advice,
        edit="" if note else "Compatibility: ",
        location=found.location,
    )


def _note(body: str) -> str | None:
    said = _NOT_SAID.sub("", "\n".join(body.removeprefix("\ufeff").splitlines()))
    notes = (found["below"] or found["beside"] for found in _NOTE.finditer(said))
    return next((note for note in notes if len(note.split()) >= FEWEST_WORDS), None)

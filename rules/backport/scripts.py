"""Tells whether two branches' migrations do the same job, although a backport adapts its script."""

import re
from collections import Counter
from textwrap import shorten

from rules.migration.shell import logical_lines
from rules.model.platform import Migrations
from rules.model.profile.layout import MigrationsProfile

# The share of the shorter script's own lines that the other must have.
_ALIKE = 0.5
# A line that this many scripts have says nothing about any of them.
_COMMON = 3
_PREAMBLE = re.compile(r"#!|set [-+]|#?$")


class Likeness:
    """Compares scripts with those of one branch."""

    def __init__(self, theirs: Migrations, profile: MigrationsProfile) -> None:
        self._stamps = [word for word in (*profile.stamp_functions, profile.config_map) if word]
        self._texts = {number: script.text for number, script in theirs.scripts.items()}
        self._lines = {number: self._telling(text) for number, text in self._texts.items()}
        uses = Counter(line for lines in self._lines.values() for line in lines)
        self._common = {line for line, scripts in uses.items() if scripts >= _COMMON}

    def same_job(self, text: str, number: int) -> bool:
        if (code := self._code(text)) and code == self._code(self._texts[number]):
            return True
        ours, theirs = self._telling(text), self._lines[number]
        if theirs - self._common:
            ours, theirs = ours - self._common, theirs - self._common
        return not theirs or len(ours & theirs) > _ALIKE * min(len(ours), len(theirs))

    def number_of(self, text: str) -> int | None:
        """Where the branch has that script."""
        return next((n for n, lines in self._lines.items() if lines and self.same_job(text, n)), None)

    def _code(self, text: str) -> set[str]:
        return self._telling("\n".join(line.text for line in logical_lines(text)))

    def _telling(self, text: str) -> set[str]:
        """The lines, without those that set up the shell or write the stamp."""
        lines = (" ".join(line.split()) for line in text.splitlines())
        return {
            re.sub(r"\d+", "N", line) if line.startswith("#") else line
            for line in lines
            if not _PREAMBLE.match(line) and not any(word in line for word in self._stamps)
        }


def purpose(text: str) -> str:
    """The start of the script's opening comment, after any line that only numbers it."""
    words: list[str] = []
    for line in text.splitlines():
        if line.startswith("#!") or re.fullmatch(r"#\W*\w*\W*\d+\W+\d+\W*", line):
            continue
        if line.startswith("#") and line.strip("# "):
            words += line.strip("# ").split()
        elif words:
            break
    return shorten(re.split(r"(?<=\.) ", " ".join(words))[0], 160, placeholder=" …")

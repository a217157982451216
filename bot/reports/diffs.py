"""How one object differs, for the formats that show it."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import takewhile
from typing import Literal, NamedTuple

from bot.reports.crds import crd_summary
from bot.reports.listing import Line, listed
from bot.reports.manifests import shown
from rules.model.kinds import CRD
from rules.model.location import dotted
from rules.report import ObjectChange

CONTEXT = 3
# Matching lines can cost the product of their numbers. Past this, all of the changed stretch is replaced.
MOST_COMPARISONS = 50_000_000


class Run(NamedTuple):
    """Lines that are the same on both sides, or lines that were replaced."""

    same: bool
    before: Sequence[str]
    after: Sequence[str]


class Hunk(NamedTuple):
    title: str
    runs: Sequence[Run]


class ObjectDiff(NamedTuple):
    change: ObjectChange
    hunks: Sequence[Hunk]

    @property
    def kind(self) -> Literal["added", "removed", "changed"]:
        return "added" if not self.change.before else "changed" if self.change.after else "removed"

    @property
    def tally(self) -> tuple[int, int]:
        """Lines added, and lines removed."""
        runs = [run for hunk in self.hunks for run in hunk.runs if not run.same]
        return sum(len(run.after) for run in runs), sum(len(run.before) for run in runs)

    def unified(self) -> Iterator[str]:
        for hunk in self.hunks:
            yield from [f"@@ {hunk.title} @@"] * bool(hunk.title)
            for run in hunk.runs:
                yield from (f"{' ' if run.same else '-'} {line}" for line in run.before)
                yield from (f"+ {line}" for line in run.after if not run.same)


def by_interest(changes: Iterable[ObjectChange]) -> list[ObjectChange]:
    """What changes in a cluster that runs today comes before what is new to it."""
    return sorted(changes, key=lambda each: (each.before is None, each.after is None, each.release))


def object_diff(change: ObjectChange) -> ObjectDiff:
    before, after = change.before, change.after
    if change.manifest.kind == CRD[1]:
        gone, come = crd_summary(before, after)
        return ObjectDiff(change, [Hunk("summary", [Run(False, gone, come)])] if gone or come else [])
    old = list(listed(shown(before))) if before else []
    new = list(listed(shown(after, before))) if after else []
    return ObjectDiff(change, list(_hunks(old, new)))


def shared_ends(one: Sequence[str], other: Sequence[str]) -> tuple[int, int]:
    """How many lines, or characters, both start with, and how many of the rest both end with."""

    def shared(left: Sequence[str], right: Sequence[str]) -> int:
        return sum(takewhile(bool, map(str.__eq__, left, right)))

    start = shared(one, other)
    return start, shared(one[start:][::-1], other[start:][::-1])


def _hunks(old: list[Line], new: list[Line]) -> Iterator[Hunk]:
    before, after = [line.text for line in old], [line.text for line in new]
    start, end = shared_ends(before, after)
    gone, come = before[start : len(before) - end], after[start : len(after) - end]
    if len(gone) * len(come) > MOST_COMPARISONS:
        yield Hunk(dotted(new[start].inside), [Run(False, gone, come)])
        return
    start, end = max(start - CONTEXT, 0), max(end - CONTEXT, 0)
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    before, after = before[start : len(before) - end], after[start : len(after) - end]
    for group in SequenceMatcher(None, before, after).get_grouped_opcodes(CONTEXT):
        _, at_old, _, at_new, new_end = next(each for each in group if each[0] != "equal")
        first = new[at_new] if new_end > at_new else old[at_old]
        runs = [Run(tag == "equal", before[a:b], after[c:d]) for tag, a, b, c, d in group]
        yield Hunk((dotted(first.inside) or ".") if old and new else "", runs)

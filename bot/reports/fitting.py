"""Fits the parts of a review into a comment. Nothing is ever cut in the middle."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

# After this many pieces that are too large, the rest are not even made.
MOST_MISSES = 20


class Part(NamedTuple):
    title: str
    # Each is shown whole or not at all. They are read only while there may be room.
    pieces: Iterable[str]
    number: int
    # The lowest is the last to go.
    rank: int
    # What the title says after it, for a part that is folded.
    fold: str | None = None

    def text(self, pieces: Sequence[str]) -> str:
        body = "\n\n".join(piece.strip("\n") for piece in pieces)
        if self.fold is None:
            return f"### {self.title}\n\n{body}"
        return f"<details><summary><b>{self.title}</b> ({self.fold})</summary>\n\n{body}\n\n</details>"


def fitted(parts: Sequence[Part], room: int) -> tuple[list[str], list[str]]:
    """The texts of the parts, in their order, and the names of what was left out."""
    shown: dict[str, list[str]] = {}
    for part in sorted(parts, key=lambda each: each.rank):
        left, misses, kept = room - size(part.text([])), 0, []
        for piece in part.pieces:
            if size(piece) <= left:
                left -= size(piece)
                kept.append(piece)
            elif (misses := misses + 1) == MOST_MISSES:
                break
        shown[part.title], room = kept, left if kept else room
    texts = [part.text(shown[part.title]) for part in parts if shown[part.title]]
    missing = ((part, part.number - len(shown[part.title])) for part in parts)
    return texts, [
        part.title if number == part.number else f"{part.title} ({number} of {part.number})"
        for part, number in missing
        if number
    ]


def size(text: str) -> int:
    """With the blank line after it."""
    return len(text.encode()) + 2

"""Keeps text from a pull request inert."""

import re
import unicodedata
from html import escape
from textwrap import fill, indent

TERMINAL_WIDTH = 100
# GitHub links or notifies on these even after a backslash, but not inside a code span.
_LIVE_WORD = re.compile(r"@|#\d|://|www\.|GH-\d|:\w+:", re.IGNORECASE)
_MARKUP = re.compile(r"([\\*_\[\]<>&|~$!])")


def printable(text: str) -> str:
    """Without escape sequences, or characters that hide or reorder text. Line breaks stay."""
    if text.isprintable():
        return text
    return "".join(
        "\N{REPLACEMENT CHARACTER}" if unicodedata.category(each)[0] == "C" and each not in "\n\t" else each
        for each in text
    )


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def wrapped(paragraph: str, margin: str = "") -> str:
    """For a terminal. Names and paths stay whole, so that they can be copied."""
    lines = fill(printable(paragraph), TERMINAL_WIDTH, break_on_hyphens=False, break_long_words=False)
    return indent(lines, margin)


def clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def code(text: object) -> str:
    """A Markdown code span on one line."""
    flat = one_line(str(text)).replace("`", "'")
    return f"`{flat or ' '}`"


def html_code(text: str) -> str:
    """The same inside an HTML element, where Markdown is not read."""
    return f"<code>{escape(one_line(text))}</code>"


def cell(markdown: str) -> str:
    """A bar ends a table's cell even inside a code span."""
    return markdown.replace("|", "\N{BROKEN BAR}")


def prose(message: str) -> str:
    """A finding's message as Markdown. Its backticks are the only markup that survives."""
    pieces = printable(message).split("`")
    return "".join(code(piece) if index % 2 else _words(piece) for index, piece in enumerate(pieces))


def block(text: str, language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{printable(text)}\n{fence}"


def mermaid_label(text: str) -> str:
    label = re.sub(r"[^A-Za-z0-9./ -]", lambda found: f"#{ord(found[0])};", printable(text)[:120])
    return f'"{label or " "}"'


def _words(text: str) -> str:
    def word(found: re.Match[str]) -> str:
        return f" {code(found[0])} " if _LIVE_WORD.search(found[0]) else _MARKUP.sub(r"\\\1", found[0])

    return re.sub(r"\S+", word, re.sub(r"\s+", " ", text))

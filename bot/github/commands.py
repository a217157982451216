"""Finds the `/cozy` commands in a comment."""

import re
from typing import NamedTuple

from markdown_it import MarkdownIt

MOST_COMMANDS = 20
_COMMAND = re.compile(r" {0,3}/cozy(?:[ \t]+(.*))?", re.IGNORECASE)
_QUOTING_BLOCKS = {"blockquote_open", "code_block", "fence", "html_block"}


class Command(NamedTuple):
    # In lower case.
    name: str
    # The rest of the line.
    argument: str = ""


def commands(comment: str) -> tuple[Command, ...]:
    """The commands that the writer gives and does not merely quote, each once."""
    comment = comment.removeprefix("\N{BYTE ORDER MARK}")
    lines = enumerate(re.split(r"\r\n|\r|\n", comment))
    found = {number: match[1] or "" for number, line in lines if (match := _COMMAND.fullmatch(line))}
    if not found:
        return ()
    blocks = MarkdownIt("commonmark").disable("inline").parse(comment)
    quoted = {
        line for block in blocks if block.type in _QUOTING_BLOCKS and block.map for line in range(*block.map)
    }
    given = (first_word(text) for number, text in found.items() if number not in quoted)
    return tuple(dict.fromkeys(Command(name.lower() or "help", rest) for name, rest in given))[:MOST_COMMANDS]


def first_word(text: str) -> tuple[str, str]:
    """And the rest. People paste ids and names with the backticks that the review shows them in."""
    word, rest, *_ = [*text.strip().split(maxsplit=1), "", ""]
    return word.strip("`").rstrip(".,:!?`"), rest

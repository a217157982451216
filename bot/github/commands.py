"""Finds the `/cozy` commands in a comment."""

import re

from markdown_it import MarkdownIt

_COMMAND = re.compile(r" {0,3}/cozy[ \t]+(\S+)", re.IGNORECASE)
_QUOTING_BLOCKS = {"blockquote_open", "code_block", "fence", "html_block"}


def commands(comment: str) -> list[str]:
    """The names, in lower case, of the commands that the writer gives and does not merely quote."""
    lines = re.split(r"\r\n|\r|\n", comment)
    found = {number: match[1].lower() for number, line in enumerate(lines) if (match := _COMMAND.match(line))}
    if not found:
        return []
    blocks = MarkdownIt("commonmark").disable("inline").parse(comment)
    quoted = {
        line for block in blocks if block.type in _QUOTING_BLOCKS and block.map for line in range(*block.map)
    }
    return [name for number, name in found.items() if number not in quoted]

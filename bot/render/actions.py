"""The template actions of a chart that can run.

A library has helpers for everything, and most charts call few of them.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from bot.errors import LimitError

MOST_ACTIONS = 200_000
Rewrite = Callable[[bytes], bytes]

# An unclosed string ends with its line. Seeking its end again from each quote would be quadratic.
STRING = r'"(?:[^"\\\n]|\\.)*+"?'
# A comment, or else an action with its code as the group. Each can quote the start of the other.
_ACTION = re.compile(
    rb"\{\{-?\s*(?:/\*(?s:.*?)(?:\*/\s*-?\}\}|\Z)"
    rb"""|((?:[^}"`']+|'\\?"'|%s|`[^`]*`|[`']|\}(?!\}))*+))""" % STRING.encode()
)
_HELPER = re.compile(rb"\{\{-?\s*(?:define|block)\b")
_KEYWORD = re.compile(r'(if|range|with|block|define|end)\b\s*(?:"([^"]*)")?')
# A pattern that starts with plain text is found several times faster than one that looks behind first.
_CALL = re.compile(
    r"(?:include(?<![\w.$]include)|template(?<![\w.$]template))"
    r'\s+(?:\\?"([^"\\]*)\\?"|(?=[$(.`])(?!.{0,200}Template\.BasePath))'
)
_FILE_CALL = re.compile(r'include \(print \$?\.Template\.BasePath "(/[\w./-]+)"\)')


def actions(text: bytes) -> Iterator[str]:
    if b"{{" in text:
        yield from (
            found[1].decode(errors="replace") for found in _ACTION.finditer(text) if found[1] is not None
        )


def rewritten(template: bytes, *, text: Rewrite = bytes, action: Rewrite = bytes) -> bytes:
    """With each action and each text between two of them rewritten. Comments stay."""
    pieces, end = [], 0
    while (start := template.find(b"{{", end)) >= 0:
        found = _ACTION.match(template, start)
        assert found
        pieces += [text(template[end:start]), found[0] if found[1] is None else action(found[0])]
        end = found.end()
    return b"".join([*pieces, text(template[end:])])


def has_helpers(template: bytes) -> bool:
    return _HELPER.search(template) is not None


def called_files(code: str) -> frozenset[str]:
    """How the names end of the template files that it may run as if they were helpers."""
    rest = _FILE_CALL.sub("", code)
    any_file = any(not name or "templates/" in name for name in _CALL.findall(rest)) or "BasePath" in rest
    return frozenset([""] if any_file else _FILE_CALL.findall(code))


def calls_helpers(code: str) -> bool:
    return _CALL.search(code) is not None


class Helpers:
    """Names are shared by a chart and all its subcharts."""

    def __init__(self) -> None:
        self._bodies: dict[str, list[str]] = defaultdict(list)
        self._room = MOST_ACTIONS

    def take_from(self, text: bytes) -> list[str]:
        """Keep the file's helpers, and give the actions outside them."""
        outside: list[str] = []
        body, depth = outside, 0
        for action in actions(text):
            self._room -= 1
            if self._room < 0:
                raise LimitError(f"its templates have over {MOST_ACTIONS:,} actions")
            keyword, name = found.groups() if (found := _KEYWORD.match(action)) else (None, None)
            if keyword == "define" and name and body is outside:
                body, depth = self._bodies[name], 0
            body.append(action)
            depth += -1 if keyword == "end" else bool(keyword)
            if depth == 0:
                body = outside
        return outside

    def reached_by(self, roots: Iterable[str]) -> str:
        """The distinct actions of the roots and of every helper that they can call, as one text."""
        pieces, uncalled = ["\n".join(dict.fromkeys(roots))], dict(self._bodies)
        for piece in pieces:
            names = _CALL.findall(piece)
            # A computed name could be any.
            for name in list(uncalled) if "" in names else names:
                if name in uncalled:
                    pieces.append("\n".join(dict.fromkeys(uncalled.pop(name))))
        return "\n".join(pieces)

"""Keeps the schemas of CRDs from Helm, and puts them back into its output.

They are most of what a platform renders. Helm would copy them letter for letter, and then spend most
of its time parsing the copy.
"""

import re

from bot import confined
from bot.render.actions import rewritten
from bot.render.cache import digest

_KEY = b"openAPIV3Schema:"
_SHORTEST = 2000
# The deeper and the empty lines after the key.
_SCHEMA = re.compile(rb"^( ++)%s(?P<lines>(?:\r?\n(?:\1 [^\r\n]*+| *+(?=\r?\n)))++)" % _KEY, re.MULTILINE)
_MARK = re.compile(rb" abridged-[0-9a-f]{40}")
# A helper's text can be indented or parsed on its way out.
_HELPER = re.compile(rb"\{\{-?\s*(?:define|block)\b")

# Helm deletes the first, and may refuse the others although libyaml takes them. One pattern would be slower.
_NEEDS_HELM = tuple(
    map(
        re.compile,
        (b"<no value>", b"!!", rb"\.(?i:inf|nan)\b", b"null *:", b"N(?:ull|ULL) *:", rb"~ *:(?!\w)"),
    )
)


class Abridger:
    def __init__(self) -> None:
        self._schemas: dict[bytes, bytes] = {}

    def abridge(self, template: bytes) -> bytes:
        if _KEY not in template or _HELPER.search(template):
            return template
        return rewritten(template, text=lambda text: _SCHEMA.sub(self._marked, text))

    def restore(self, output: dict[str, bytes]) -> dict[str, bytes]:
        marks = (mark for text in output.values() for mark in _MARK.findall(text))
        size = sum(map(len, output.values())) + sum(len(self._schemas.get(mark, b"")) for mark in marks)
        confined.LIMITS.check_output(size)
        return {
            name: _MARK.sub(lambda mark: self._schemas.get(mark[0], mark[0]), text)
            for name, text in output.items()
        }

    def _marked(self, found: re.Match[bytes]) -> bytes:
        # An action that follows may trim the space at the end.
        schema = found["lines"].rstrip()
        goes_on_in_an_action = found.end() == found.endpos
        if (
            len(schema) < _SHORTEST
            or goes_on_in_an_action
            or any(each.search(schema) for each in _NEEDS_HELM)
        ):
            return found[0]
        mark = f" abridged-{digest(schema)}".encode()
        self._schemas[mark] = schema
        return found[1] + _KEY + mark + found["lines"][len(schema) :]

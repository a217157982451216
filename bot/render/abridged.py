"""Keeps texts from Helm that it would only copy, and puts them back into its output.

CRD schemas are most of what a platform renders. Helm would copy them letter for letter, and then spend most
of its time parsing the copy.
"""

import re
from functools import partial

from bot import confined
from bot.render.actions import has_helpers, rewritten
from bot.render.cache import digest

_SCHEMA_KEY = b"openAPIV3Schema:"
# The deeper and the empty lines after a key.
_LINES = rb"(?P<lines>(?:\r?\n(?:(?P=indent) [^\r\n]*+| *+(?=\r?\n)))++)"
_SCHEMA = re.compile(rb"^(?P<key>(?P<indent> ++)%s)%s" % (_SCHEMA_KEY, _LINES), re.MULTILINE)
# It may go on after a comment.
_SPEC = re.compile(rb"^(?P<key>(?P<indent>)spec:)%s(?!\r?\n#)" % _LINES, re.MULTILINE)
_SHORTEST_SCHEMA, _SHORTEST_SPEC = 2000, 150
_MARK = re.compile(rb" abridged-[0-9a-f]{40}")

# Helm deletes the first, and may refuse the others although libyaml takes them. One pattern would be slower.
_NEEDS_HELM = tuple(map(re.compile, (b"<no value>", b"!!", rb"\.(?i:inf|nan)\b")))
# It refuses this escape too. A schema's patterns often have it where it is none.
_ESCAPED_SLASH = re.compile(rb'^(?! *pattern: [^"\n]*$).*\\/', re.MULTILINE)


class Abridger:
    def __init__(self) -> None:
        self._texts: dict[bytes, bytes] = {}

    def template(self, text: bytes) -> bytes:
        # A helper's text can be indented or parsed on its way out.
        if _SCHEMA_KEY not in text or has_helpers(text):
            return text
        return rewritten(text, text=partial(_SCHEMA.sub, partial(self._marked, _SHORTEST_SCHEMA)))

    def copied_file(self, text: bytes) -> bytes:
        """Helm reads no more of an object than its kind and its metadata."""
        return _SPEC.sub(partial(self._marked, _SHORTEST_SPEC), text)

    def restore(self, output: dict[str, bytes]) -> dict[str, bytes]:
        marks = (mark for text in output.values() for mark in _MARK.findall(text))
        size = sum(map(len, output.values())) + sum(len(self._texts.get(mark, b"")) for mark in marks)
        confined.LIMITS.check_output(size)
        return {
            name: _MARK.sub(lambda mark: self._texts.get(mark[0], mark[0]), text)
            for name, text in output.items()
        }

    def _marked(self, shortest: int, found: re.Match[bytes]) -> bytes:
        # An action that follows may trim the space at the end.
        text = found["lines"].rstrip()
        goes_on_in_an_action = found.end() == found.endpos
        if len(text) < shortest or goes_on_in_an_action or _needs_helm(text):
            return found[0]
        mark = f" abridged-{digest(text)}".encode()
        self._texts[mark] = text
        return found["key"] + mark + found["lines"][len(text) :]


def _needs_helm(text: bytes) -> bool:
    return any(each.search(text) for each in _NEEDS_HELM) or bool(
        b"\\/" in text and _ESCAPED_SLASH.search(text)
    )

"""What a chart can depend on besides its files, read from its text.

A chart is given only the inputs that it could notice. That keeps cache keys narrow, so presets and
commits share renders, and it keeps them honest, since Helm never sees what the key leaves out.
"""

import re
from collections.abc import Iterator

from msgspec import Struct

from bot.render.bundle import Bundle
from bot.render.schemas import outside_references

_COMMENT = re.compile(rb"\{\{-?\s*/\*.*?(?:\*/\s*-?\}\}|\Z)", re.DOTALL)
_ACTION = re.compile(rb"""\{\{((?:[^}"]+|"(?:[^"\\\n]|\\.)*"|"|\}(?!\}))*+)""")
_STRING = re.compile(r'"(?:[^"\\\n]|\\.)*"')
_CAPABILITY = re.compile(r'APIVersions\.Has\s+"([^"\\]*)"')
_LOOKUP_KIND = re.compile(r'\blookup\s+(?:"[^"]*"|\S+)\s+"(\w+)"')
_CALL = r"(?<![\w.$])(?:%s)(?![\w.])"
_RANDOM = re.compile(
    _CALL % r"rand(?:AlphaNum|Alpha|Ascii|Numeric|Bytes)|shuffle|uuidv4|bcrypt|htpasswd|encryptAES"
    r"|gen(?:PrivateKey|(?:CA|SelfSignedCert|SignedCert)(?:WithKey)?)"
)
# These have so few outcomes that two renders often agree by chance.
_FEW_OUTCOMES = re.compile(_CALL % r"randInt|rand(?:AlphaNum|Alpha|Ascii|Numeric) [123]")
_CLOCK = re.compile(_CALL % "now|ago")
_WHOLE_VALUES = re.compile(r'\bValues\b(?!\.(?!AsMap)\w|\s+")|\b(?:to\w*(?:Yaml|Json)|range)\s+\$(?![\w.])')


class Traits(Struct, frozen=True):
    capabilities: frozenset[str] = frozenset()
    # It tests a capability whose name it computes.
    any_capability: bool = False
    looks_up: bool = False
    lookup_kinds: frozenset[str] = frozenset()
    # How many renders it takes to see which fields vary.
    samples: int = 1
    reads_clock: bool = False
    # The platform's shared values (`_cluster`) that it names. None where it reads `.Values` as a whole.
    shared_values: frozenset[str] | None = frozenset()
    outside_references: tuple[str, ...] = ()

    @property
    def reads_cluster(self) -> bool:
        return bool(self.capabilities or self.any_capability or self.looks_up)

    def __or__(self, other: "Traits") -> "Traits":
        mine, theirs = self.shared_values, other.shared_values
        return Traits(
            self.capabilities | other.capabilities,
            self.any_capability or other.any_capability,
            self.looks_up or other.looks_up,
            self.lookup_kinds | other.lookup_kinds,
            max(self.samples, other.samples),
            self.reads_clock or other.reads_clock,
            None if mine is None or theirs is None else mine | theirs,
            self.outside_references + other.outside_references,
        )


def chart_traits(bundle: Bundle) -> Traits:
    # A subchart never sees the shared values, unless it is a library that runs in its parent's scope.
    apart = tuple(each for each in bundle.subcharts("") if bundle.metadata(each).get("type") != "library")
    inner, outer = (
        "\n".join(
            action
            for name, file in bundle.files.items()
            if name.startswith(apart) is is_apart and not _is_inert(name)
            for action in _actions(file.data)
        )
        for is_apart in (True, False)
    )
    schema = bundle.files["values.schema.json"].data if "values.schema.json" in bundle.files else b""
    return (
        _traits(inner, sees_shared_values=False)
        | _traits(outer)
        | Traits(
            shared_values=_shared_names(schema.decode(errors="replace")),
            outside_references=tuple(outside_references(bundle)),
        )
    )


def values_traits(values_json: bytes) -> Traits:
    """Values can hold templates too, which a chart runs with `tpl`."""
    return _traits("\n".join(_actions(values_json.replace(b'\\"', b'"'))))


def _is_inert(name: str) -> bool:
    """Documentation and unit tests quote templates that never run."""
    return "templates/" not in name and (name.endswith((".md", ".gotmpl", ".patch", ".diff", "_test.yaml")))


def _actions(data: bytes) -> Iterator[str]:
    if b"{{" in data:
        yield from (action.decode(errors="replace") for action in _ACTION.findall(_COMMENT.sub(b"", data)))


def _traits(actions: str, *, sees_shared_values: bool = True) -> Traits:
    capabilities = _CAPABILITY.findall(actions)
    # Words in a message are no calls, but a string that holds a template may be run.
    code = _STRING.sub(lambda string: string[0] if "{{" in string[0] else '""', actions)
    reads_clock = bool(_CLOCK.search(code))
    whole = sees_shared_values and (_WHOLE_VALUES.search(code) or '"Values"' in actions)
    return Traits(
        capabilities=frozenset(capabilities),
        any_capability=actions.count("APIVersions") > len(capabilities),
        looks_up=bool(re.search(_CALL % "lookup", code)),
        lookup_kinds=frozenset(_LOOKUP_KIND.findall(actions)),
        samples=8 if _FEW_OUTCOMES.search(code) else 2 if reads_clock or _RANDOM.search(code) else 1,
        reads_clock=reads_clock,
        shared_values=None if whole else _shared_names(actions if sees_shared_values else ""),
    )


def _shared_names(code: str) -> frozenset[str]:
    return frozenset(re.findall(r"""(?<=[."`])_\w+""", code))

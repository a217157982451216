"""What a chart can depend on besides its files, read from its text.

A chart is given only the inputs that it could notice. That keeps cache keys narrow, so presets and
commits share renders, and it keeps them honest, since Helm never sees what the key leaves out.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct, structs

from bot.confined import Stopwatch
from bot.render.abridged import Abridger
from bot.render.actions import STRING, Helpers, actions, called_files, calls_helpers
from bot.render.bundle import Bundle
from bot.render.file_reads import ANY_FILE, Prefixes, file_reads, is_template, without_copies
from bot.render.manifests import served
from bot.render.schemas import outside_references
from bot.render.shared_values import EVERYTHING, Reads, shared_reads
from bot.yaml11 import YamlError, documents
from rules.model.api import Api

# A quote in a raw string or a character starts no string.
_STRING = re.compile(rf"""(?P<raw>`[^`]*`|'\\?"')|{STRING}""")
_CAPABILITY = re.compile(r'APIVersions\.Has\s+"([^"\\]*)"')
_ALL_CAPABILITIES = re.compile(r"Capabilities\b(?!\.\w)")
_LOOKUP_KIND = re.compile(r'lookup\s+(?:"[^"]*"|\S+)\s+"(\w+)"')
_FUNCTION = re.compile(r"(?<![\w.$])\w++(?!\.)")
_RANDOM = re.compile(
    r"rand(?:AlphaNum|Alpha|Ascii|Numeric|Bytes|Int)|shuffle|uuidv4|bcrypt|htpasswd|encryptAES"
    r"|gen(?:PrivateKey|(?:CA|SelfSignedCert|SignedCert)(?:WithKey)?)|now|ago"
)
# These have so few outcomes that two renders often agree by chance.
_FEW_OUTCOMES = re.compile(r"(?:shuffle|randInt|rand(?:AlphaNum|Alpha|Ascii|Numeric) [123])(?![\w.])")
# Any other way to print the time shows the day or the hour, which differ between the samples' zones.
_ZONELESS = re.compile(
    r"unixEpoch|InZone|in_zone|durationRound|\bago\b"
    r'|\.(?:Unix|UTC|Format|Minute|Second)|\bdate (?!"[^"\n]{0,40}(?:02|15))'
)
# Go walks a map in random order.
_UNSORTED = re.compile(r"^(?!.*\b(?:sortAlpha|len)\b).*(?<![\w.$])(?:keys|values)(?![\w.])", re.MULTILINE)


class Traits(Struct, frozen=True):
    capabilities: frozenset[str] = frozenset()
    # It tests a capability whose name it computes.
    any_capability: bool = False
    looks_up: bool = False
    lookup_kinds: frozenset[str] = frozenset()
    # How many renders it takes to see which fields vary.
    samples: int = 1
    reads_clock: bool = False
    # It may print the time in a form that only waiting changes.
    reads_seconds: bool = False
    sees_upgrade: bool = False
    # It may ask more than its text shows: it runs text as a template, or takes all capabilities at once.
    asks_unseen: bool = False
    # The template files that it may include in another, as for a checksum, by how their names end.
    called_files: frozenset[str] = frozenset()
    # It lists a mapping's keys or values in whatever order they come.
    unsorted: bool = False
    shared_reads: Reads = frozenset()
    file_reads: Prefixes = frozenset()
    # Those of them that it does more with than print them.
    handled_files: Prefixes = frozenset()
    # The types in its `crds/`, which are installed before it renders. Only read where it tests capabilities.
    own_apis: frozenset[Api] = frozenset()
    outside_references: frozenset[str] = frozenset()

    @property
    def reads_cluster(self) -> bool:
        return bool(self.capabilities or self.any_capability or self.looks_up)

    @property
    def needs_api_server(self) -> bool:
        return self.reads_cluster or self.asks_unseen

    def __or__(self, other: "Traits") -> "Traits":
        pairs = zip(structs.astuple(self), structs.astuple(other), strict=True)
        return Traits(*(one | two if isinstance(one, frozenset) else max(one, two) for one, two in pairs))


_ANYTHING = Traits(
    any_capability=True,
    looks_up=True,
    samples=2,
    sees_upgrade=True,
    called_files=frozenset([ANY_FILE]),
    shared_reads=frozenset([EVERYTHING]),
    file_reads=frozenset([ANY_FILE]),
)


def chart_traits(bundle: Bundle, watch: Stopwatch) -> Traits:
    helpers = Helpers()
    own: list[str] = []
    subcharts: list[str] = []
    not_copies: list[str] = []
    code = subchart_code = ""
    taken: set[str] = set()
    # A file that a template reads can be a template too, and read others.
    while names := [
        name for name in _runnable(bundle, file_reads(code + subchart_code)) if name not in taken
    ]:
        taken.update(names)
        for name in names:
            watch.check()
            found = helpers.take_from(bundle.files[name].data)
            (subcharts if name.startswith("charts/") else own).extend(found)
            not_copies += without_copies(found) if is_template(name) else found
        code, subchart_code = helpers.reached_by(own), helpers.reached_by(subcharts)
    schema = bundle.files["values.schema.json"].data if "values.schema.json" in bundle.files else b""
    traits = _traits(code) | _traits(subchart_code)
    return traits | Traits(
        # A subchart never sees the shared values, unless its parent calls one of its helpers.
        shared_reads=shared_reads(code)
        | frozenset(name.decode() for name in re.findall(rb'"(_\w+)"', schema)),
        handled_files=file_reads(helpers.reached_by(not_copies)) if traits.file_reads else frozenset(),
        own_apis=frozenset(_own_apis(bundle, watch) if traits.capabilities or traits.any_capability else ()),
        outside_references=frozenset(outside_references(bundle)),
    )


def values_traits(values_json: bytes) -> Traits:
    """Values can hold templates, which a chart runs with `tpl`. One that runs others may do anything."""
    code = "\n".join(actions(values_json.replace(b'\\"', b'"')))
    return _traits(code) | (
        _ANYTHING if calls_helpers(code) or file_reads(code) else Traits(shared_reads=shared_reads(code))
    )


def _runnable(bundle: Bundle, reads: Prefixes) -> list[str]:
    """Documentation and unit tests quote templates that never run, unless a template asks for them."""
    asked = bundle.noticed(reads - {ANY_FILE})
    return [name for name in bundle.noticed(reads) if name in asked or not _is_inert(name)]


def _is_inert(name: str) -> bool:
    return "templates/" not in name and name.endswith((".md", ".md.gotmpl", ".patch", ".diff", "_test.yaml"))


def _traits(written: str) -> Traits:
    capabilities = _CAPABILITY.findall(written)
    # Words in a message are no calls, but a string that holds a template may be run.
    code = _STRING.sub(lambda string: string[0] if string["raw"] or "{{" in string[0] else '""', written)
    functions = set(_FUNCTION.findall(code))
    varies = any(map(_RANDOM.fullmatch, functions))
    reads_clock = not functions.isdisjoint(("now", "ago"))
    return Traits(
        capabilities=frozenset(capabilities),
        any_capability=written.count("APIVersions") > len(capabilities),
        looks_up="lookup" in functions,
        lookup_kinds=frozenset(_LOOKUP_KIND.findall(written)),
        samples=(8 if _FEW_OUTCOMES.search(code) else 2) if varies else 1,
        reads_clock=reads_clock,
        reads_seconds=bool(reads_clock and _ZONELESS.search(written)),
        sees_upgrade="IsUpgrade" in written or "IsInstall" in written,
        asks_unseen="tpl" in functions or _ALL_CAPABILITIES.search(code) is not None,
        called_files=called_files(written),
        unsorted=bool(functions & {"keys", "values"} and _UNSORTED.search(code)),
        file_reads=file_reads(written),
    )


def _own_apis(bundle: Bundle, watch: Stopwatch) -> Iterator[Api]:
    for name, file in bundle.files.items():
        if re.match(r"(charts/[^/]+/)*crds/", name):
            watch.check()
            # The render reports a file that does not parse.
            with suppress(YamlError):
                yield from (
                    api
                    for document in documents(Abridger().template(file.data))
                    for api in served(document.value)
                )

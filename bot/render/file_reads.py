"""Which of a chart's loose files, such as tests, images and documents, its templates can notice."""

import re
from collections import Counter
from collections.abc import Iterator

# Helm refuses a chart that holds a larger file, whether or not anything reads it.
LARGEST_FILE = 5 * 2**20
# Each is how the names of some files start.
Prefixes = frozenset[str]
ANY_FILE = ""

# A pipe after `printf` could rewrite the start of the name.
_PRINTF = r'\(printf (?=(?:"[^"\\]*+"|\([^()"]*+\)|[^()"|`]){1,300}+\))'
_USE = re.compile(rf'Files\b(?<!\wFiles)(?:\.(?:Get|GetBytes|Lines|Glob) +(?:{_PRINTF})?"([^"%*?\[{{\\]*))?')
_LOOP = r'range (\$\w+), \$_ := \$?\.Files\.Glob +"[^"\n]*" *-?'
_GLOB_LOOP = re.compile(f"^{_LOOP}$", re.MULTILINE)
_MOST_LOOPS = 8
_COPY = re.compile(r'\$?\.Files\.Get "[^"\n]*" *-?')
_COPY_LOOP = re.compile(rf"{_LOOP}\0\$\.Files\.Get \1 *-?\0end *-?")
_IN_CHART = re.compile(r"((?:charts/[^/]+/)*)(.*)", re.DOTALL)
_HELMS_OWN = re.compile(
    r"(templates|crds|charts)/|(Chart|requirements)\.(yaml|lock)$|values\.(yaml|schema\.json)$"
)


def file_reads(code: str) -> Prefixes:
    """Any use that does not plainly start with a name counts as reading them all."""
    for variable, loops in sorted(Counter(_GLOB_LOOP.findall(code)).items())[:_MOST_LOOPS]:
        name = re.escape(variable)
        # If only such loops set it, it names a file that their patterns have.
        if len(re.findall(rf"{name}\s*(?:,\s*\$\w+\s*)?:?=", code)) == loops:
            code = re.sub(rf"Files\.Get {name}(?![\w.])", "", code)
    return frozenset(_USE.findall(code))


def without_copies(actions: list[str]) -> Iterator[str]:
    """A template's actions, but for those that only print a file, or each of some files."""
    # What a helper prints can be worked on by its caller.
    has_helper = any(action.startswith(("block", "define")) for action in actions)
    skipped = 0
    for index, action in enumerate(actions):
        if "Files" in action and not has_helper:
            if _COPY.fullmatch(action):
                continue
            if _COPY_LOOP.fullmatch("\0".join(actions[index : index + 3])):
                skipped = index + 3
        if index >= skipped:
            yield action


def noticed_files(sizes: dict[str, int], reads: Prefixes) -> list[str]:
    starts = tuple(reads)

    def is_noticed(name: str) -> bool:
        folder, inside = _split(name)
        # A folder under `charts/` that is no chart fails the render, so it must stay.
        refused = sizes[name] > LARGEST_FILE or f"{folder}Chart.yaml" not in sizes
        return refused or inside.startswith(starts) or _HELMS_OWN.match(inside) is not None

    return sorted(filter(is_noticed, sizes))


def is_template(name: str) -> bool:
    return _split(name)[1].startswith("templates/")


def is_only_copied(name: str, handled: Prefixes) -> bool:
    inside = _split(name)[1]
    return not (inside.startswith(tuple(handled)) or _HELMS_OWN.match(inside))


def _split(name: str) -> tuple[str, str]:
    """The folder of the chart or subchart that has the file, and its name there."""
    found = _IN_CHART.match(name)
    assert found
    return found[1], found[2]

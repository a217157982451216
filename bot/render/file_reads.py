"""Which of a chart's loose files, such as tests, images and documents, its templates can notice."""

import re

from bot.render.parcel import LARGEST_FILE

# Each is how the names of some files start.
Prefixes = frozenset[str]
ANY_FILE = ""

# A pipe after `printf` could rewrite the start of the name.
_PRINTF = r'\(printf (?=(?:"[^"\\]*+"|\([^()"]*+\)|[^()"|`]){1,300}+\))'
_USE = re.compile(rf'Files\b(?<!\wFiles)(?:\.(?:Get|GetBytes|Lines|Glob) +(?:{_PRINTF})?"([^"%*?\[{{\\]*))?')
_IN_CHART = re.compile(r"((?:charts/[^/]+/)*)(.*)", re.DOTALL)
_HELMS_OWN = re.compile(
    r"(templates|crds|charts)/|(Chart|requirements)\.(yaml|lock)$|values\.(yaml|schema\.json)$"
)


def file_reads(code: str) -> Prefixes:
    """Any use that does not plainly start with a name counts as reading them all."""
    return frozenset(_USE.findall(code))


def noticed_files(sizes: dict[str, int], reads: Prefixes) -> list[str]:
    starts = tuple(reads)

    def is_noticed(name: str) -> bool:
        found = _IN_CHART.match(name)
        assert found
        folder, inside = found.groups()
        # A folder under `charts/` that is no chart fails the render, so it must stay.
        refused = sizes[name] > LARGEST_FILE or f"{folder}Chart.yaml" not in sizes
        return refused or inside.startswith(starts) or _HELMS_OWN.match(inside) is not None

    return sorted(filter(is_noticed, sizes))

"""A chart's files, put together as the cluster gets them."""

import io
import posixpath
import re
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from typing import Any, NamedTuple

import msgspec

from bot.errors import LimitError
from bot.git.tree import MOST_BYTES, MOST_FILES, Tree
from bot.render.file_reads import Prefixes, noticed_files
from bot.render.parcel import GZIP, Parcel
from bot.yaml11 import YamlError, load_values, merge
from rules.model.location import Location
from rules.model.manifest import mappings, text
from rules.model.release import Cause, Chart, Failure

MOST_NESTED_ARCHIVES = 5
MOST_SUBCHARTS = 500
_PACKED_SUBCHART = re.compile(r"(charts/[^/]+/)*charts/[^/]+\.tgz")


class File(NamedTuple):
    # Where in the repository the content comes from.
    origin: str
    data: bytes


class BrokenChartError(Exception):
    def __init__(self, reason: str, location: Location) -> None:
        super().__init__(reason)
        self.failure = Failure(Cause.BROKEN, reason, location)


class Bundle:
    def __init__(self, tree: Tree, chart: Chart) -> None:
        self.chart = chart
        origins = tree.walk(chart.path)
        for name, path in chart.libraries:
            origins |= {f"charts/{name}/{inside}": real for inside, real in tree.walk(path).items()}
        contents = tree.read_all([*origins.values(), *chart.values_files])
        self.files: dict[str, File] = {}
        self._room = MOST_BYTES - sum(map(len, contents))
        self._names_left = MOST_FILES
        self.metadata = cache(self._metadata)
        self.parcel = cache(self._parcel)
        for (name, origin), data in zip(origins.items(), contents, strict=False):
            self._add(name, File(origin, data), depth=0)
        if chart.values_files:
            self.files["values.yaml"] = _merged(list(map(File, chart.values_files, contents[len(origins) :])))

    def _add(self, name: str, file: File, depth: int) -> None:
        # To Helm a backslash ends a folder and a NUL ends the name: it would find files not inspected here.
        if "\\" in name or "\0" in name or posixpath.normpath(name) != name or name.startswith(("/", "..")):
            return
        if depth > MOST_NESTED_ARCHIVES:
            raise LimitError(f"its archives are nested over {MOST_NESTED_ARCHIVES} deep")
        if _PACKED_SUBCHART.fullmatch(name):
            # Unpacked here, so that what is inspected is exactly what Helm gets.
            for inside, data in self._unpack(file):
                self._add(f"{name}.d/{inside}", File(file.origin, data), depth + 1)
        else:
            self._count_name()
            self.files[name] = file

    def _count_name(self) -> None:
        self._names_left -= 1
        if self._names_left < 0:
            raise LimitError(f"it has over {MOST_FILES:,} files")

    @property
    def size(self) -> int:
        return MOST_BYTES - self._room

    def _unpack(self, file: File) -> Iterator[tuple[str, bytes]]:
        try:
            plain = zlib.decompressobj(GZIP).decompress(file.data, max(self._room, 1))
            self._room -= len(plain)
            if self._room <= 0:
                raise LimitError(f"its files come to over {MOST_BYTES // 10**6} MB once unpacked")
            with tarfile.open(fileobj=io.BytesIO(plain), mode="r:") as archive:
                for member in archive:
                    # Folders count too, and a negative size can make an archive repeat for ever.
                    self._count_name()
                    if member.isreg() and not member.issparse() and (content := archive.extractfile(member)):
                        yield posixpath.normpath(member.name.partition("/")[2]), content.read()
        except (tarfile.TarError, zlib.error, ValueError, OverflowError, RecursionError) as error:
            raise BrokenChartError(f"not a chart archive: {error}", Location(file.origin)) from None

    def noticed(self, reads: Prefixes) -> dict[str, File]:
        """The files that Helm loads, and those that the templates read."""
        names = noticed_files({name: len(file.data) for name, file in self.files.items()}, reads)
        return {name: self.files[name] for name in names}

    def _parcel(self, reads: Prefixes) -> Parcel:
        return Parcel({name: file.data for name, file in self.noticed(reads).items()})

    def file(self, helm_path: str) -> File | None:
        """The file that Helm calls `name/charts/alias/templates/x.yaml`."""
        inside = helm_path.partition("/")[2]
        prefix = max((prefix for prefix in self._folders if inside.startswith(prefix)), key=len)
        return self.files.get(self._folders[prefix] + inside.removeprefix(prefix))

    def origin(self, helm_path: str) -> str:
        file = self.file(helm_path)
        return file.origin if file else f"{self.chart.path}/Chart.yaml"

    def _metadata(self, folder: str) -> dict[str, Any]:
        """Empty where it is unreadable, which Helm will say better."""
        merged: dict[str, Any] = {}
        for name in f"{folder}Chart.yaml", f"{folder}requirements.yaml":
            with suppress(KeyError, YamlError):
                merged |= load_values(self.files[name].data)
        return merged

    def subcharts(self, folder: str) -> list[str]:
        start = f"{folder}charts/"
        inside = (name.removeprefix(start) for name in self.files if name.startswith(start))
        return [
            start + name.removesuffix("Chart.yaml")
            for name in inside
            if name.split("/")[1:] == ["Chart.yaml"]
        ]

    @cached_property
    def _folders(self) -> dict[str, str]:
        """Helm names a subchart by its `Chart.yaml` or an alias, whatever its folder is called."""
        pending = [("", "")]
        for prefix, folder in pending:
            dependencies = [entry for _, entry in mappings(self.metadata(folder), "dependencies")]
            for subchart in self.subcharts(folder) if len(pending) < MOST_SUBCHARTS else ():
                name = text(self.metadata(subchart), "name")
                aliases = {text(entry, "alias") for entry in dependencies if entry.get("name") == name}
                pending += [(f"{prefix}charts/{alias}/", subchart) for alias in {name, *aliases} if alias]
        return dict(pending)


def _merged(values_files: list[File]) -> File:
    if len(values_files) == 1:
        return values_files[0]
    values: dict[str, Any] = {}
    for file in values_files:
        try:
            values = merge(values, load_values(file.data))
        except YamlError as error:
            raise BrokenChartError(error.problem, Location(file.origin, line=error.line)) from None
    return File(values_files[0].origin, msgspec.json.encode(values))

"""The files that Helm gets of a chart, and two versions of them that take it less time."""

import io
import re
import tarfile
from collections.abc import Callable
from functools import cached_property

from bot.render.abridged import Abridger
from bot.render.stand_ins import has_few_slow_calls, with_stand_ins

# Helm refuses a chart that holds a larger file, whether or not anything reads it.
LARGEST_FILE = 5 * 2**20
_TEMPLATE = re.compile(r"(charts/[^/]+/)*templates/")


class Parcel:
    def __init__(self, files: dict[str, bytes], abridger: Abridger | None = None) -> None:
        self._files = files
        self._abridger = abridger

    @cached_property
    def archive(self) -> bytes:
        """Clusters get an archive, to which `.helmignore` does not apply."""
        buffer = io.BytesIO()
        with tarfile.open(fileobj=buffer, mode="w:gz", compresslevel=0, format=tarfile.GNU_FORMAT) as archive:
            for name, data in self._files.items():
                member = tarfile.TarInfo(f"chart/{name}")
                member.size = len(data)
                archive.addfile(member, io.BytesIO(data))
        return buffer.getvalue()

    @cached_property
    def abridged(self) -> "Parcel":
        """Itself, unless a template spells out a long schema."""
        abridger = Abridger()
        return self._rewritten(abridger.abridge, abridger)

    @cached_property
    def without_keys(self) -> "Parcel":
        """Itself, unless a template generates a key or hashes a password."""
        few = has_few_slow_calls(self._files.values())
        return self._rewritten(with_stand_ins, self._abridger) if few else self

    def restored(self, output: dict[str, bytes]) -> dict[str, bytes]:
        return self._abridger.restore(output) if self._abridger else output

    def _rewritten(self, rewrite: Callable[[bytes], bytes], abridger: Abridger | None) -> "Parcel":
        files = {
            name: rewrite(data) if _TEMPLATE.match(name) and len(data) <= LARGEST_FILE else data
            for name, data in self._files.items()
        }
        return self if files == self._files else Parcel(files, abridger)

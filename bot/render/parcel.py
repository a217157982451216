"""The files that Helm gets of a chart, and versions of them that take it less time."""

import io
import re
import tarfile
import zlib
from collections.abc import Callable
from functools import cache, cached_property

from bot.render.abridged import Abridger
from bot.render.stand_ins import has_few_slow_calls, with_quick_keys, without_hashes

# Helm refuses a chart that holds a larger file, whether or not anything reads it.
LARGEST_FILE = 5 * 2**20
GZIP = zlib.MAX_WBITS | 16
_TEMPLATE = re.compile(r"(charts/[^/]+/)*templates/")


class Parcel:
    def __init__(self, files: dict[str, bytes], abridger: Abridger | None = None) -> None:
        self.files = files
        self._abridger = abridger
        self.abridged = cache(self._abridged)

    @cached_property
    def archive(self) -> bytes:
        """Clusters get an archive, to which `.helmignore` does not apply."""
        buffer = io.BytesIO()
        with tarfile.open(fileobj=buffer, mode="w", format=tarfile.GNU_FORMAT) as archive:
            for name, data in self.files.items():
                member = tarfile.TarInfo(f"chart/{name}")
                member.size = len(data)
                archive.addfile(member, io.BytesIO(data))
        return zlib.compress(buffer.getbuffer(), level=0, wbits=GZIP)

    def _abridged(self, called_files: frozenset[str]) -> "Parcel":
        """Itself, unless a template that no other one calls spells out a long schema."""
        abridger = Abridger()
        return self._rewritten(abridger.abridge, abridger, tuple(called_files))

    @cached_property
    def with_quick_keys(self) -> "Parcel":
        """Itself, unless a template generates an RSA key."""
        return self._with_stand_ins(with_quick_keys)

    @cached_property
    def without_hashes(self) -> "Parcel":
        """Itself, unless a template hashes a password."""
        return self._with_stand_ins(without_hashes)

    def restored(self, output: dict[str, bytes]) -> dict[str, bytes]:
        return self._abridger.restore(output) if self._abridger else output

    def _with_stand_ins(self, rewrite: Callable[[bytes], bytes]) -> "Parcel":
        templates = (data for name, data in self.files.items() if _TEMPLATE.match(name))
        return self._rewritten(rewrite, self._abridger) if has_few_slow_calls(templates) else self

    def _rewritten(
        self, rewrite: Callable[[bytes], bytes], abridger: Abridger | None, spared: tuple[str, ...] = ()
    ) -> "Parcel":
        files = self.files | {
            name: rewrite(data)
            for name, data in self.files.items()
            if _TEMPLATE.match(name) and len(data) <= LARGEST_FILE and not name.endswith(spared)
        }
        return self if files == self.files else Parcel(files, abridger)

"""The files that Helm gets of a chart, and versions of them that take it less time."""

import io
import tarfile
import zlib
from collections.abc import Callable
from functools import cache, cached_property

from bot.render.abridged import Abridger
from bot.render.file_reads import LARGEST_FILE, Prefixes, is_only_copied, is_template
from bot.render.stand_ins import has_few_slow_calls, with_quick_keys, without_hashes

GZIP = zlib.MAX_WBITS | 16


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

    def _abridged(self, called_files: frozenset[str], handled_files: Prefixes) -> "Parcel":
        """Itself, unless it has long texts that Helm would only copy."""
        abridger = Abridger()

        def abridge(name: str, data: bytes) -> bytes:
            if is_template(name):
                return data if name.endswith(tuple(called_files)) else abridger.template(data)
            # The template that prints it may be one that another calls.
            copied = not called_files and is_only_copied(name, handled_files)
            return abridger.copied_file(data) if copied else data

        return self._rewritten(abridge, abridger)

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
        if not has_few_slow_calls(data for name, data in self.files.items() if is_template(name)):
            return self
        return self._rewritten(
            lambda name, data: rewrite(data) if is_template(name) else data, self._abridger
        )

    def _rewritten(self, rewrite: Callable[[str, bytes], bytes], abridger: Abridger | None) -> "Parcel":
        files = {
            name: rewrite(name, data) if len(data) <= LARGEST_FILE else data
            for name, data in self.files.items()
        }
        return self if files == self.files else Parcel(files, abridger)

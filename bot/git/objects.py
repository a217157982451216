"""Reads objects through one `git cat-file` that stays open. A check reads files at dozens of moments."""

from collections.abc import Sequence
from contextlib import suppress
from subprocess import Popen
from threading import Lock

from bot.errors import CozybotError

COMMAND = ("cat-file", "--batch-command=%(objecttype) %(objectsize)", "--buffer")


class Objects:
    """Thread-safe."""

    def __init__(self, process: Popen[bytes], repository: str) -> None:
        assert process.stdin
        assert process.stdout
        self._requests, self._answers = process.stdin, process.stdout
        self._process, self._repository = process, repository
        self._lock = Lock()

    def sizes(self, oids: Sequence[str]) -> list[int]:
        return [size for size, _ in self._ask("info", oids)]

    def blobs(self, oids: Sequence[str]) -> list[bytes]:
        return [data for _, data in self._ask("contents", oids)]

    def close(self) -> None:
        self._process.communicate()

    def _ask(self, command: str, oids: Sequence[str]) -> list[tuple[int, bytes]]:
        found = []
        # Git ends at a corrupt object or a limit. Click would take the broken pipe for that of the output.
        with self._lock, suppress(BrokenPipeError):
            # Git holds its answers back until `flush`, so neither pipe can fill while the other waits.
            self._requests.write("".join([*(f"{command} {oid}\n" for oid in oids), "flush\n"]).encode())
            self._requests.flush()
            for _ in oids:
                if (header := self._answers.readline().strip().partition(b" ")[2]).isdigit():
                    size = int(header)
                    data = self._answers.read(size + 1) if command == "contents" else b""
                    if command != "contents" or len(data) > size:
                        found.append((size, data[:size]))
        if len(found) < len(oids):
            raise CozybotError(
                f"git cannot read an object of {self._repository}: it is missing, damaged or past a limit."
            )
        return found

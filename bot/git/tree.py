"""The files of one commit. Links resolve inside the tree or not at all."""

import posixpath
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property

from bot.errors import LimitError
from bot.git.repository import Repository

MOST_LINKS = 10_000
MOST_LINKS_IN_A_PATH = 40
MOST_STEPS_IN_A_PATH = 256
LONGEST_LINK = 1024
MOST_FILES = 20_000
MOST_BYTES = 100_000_000

_FOLDER, _LINK, _SUBMODULE = "040000", "120000", "160000"


class Tree:
    def __init__(self, repository: Repository, revision: str) -> None:
        self.repository = repository
        self.revision = revision
        rows = repository.run("ls-tree", "-r", "-t", "-z", "--full-tree", revision).fields
        self._entries = {path: entry for entry, _, path in (row.partition("\t") for row in rows)}
        self._children = cache(self._list)
        self.resolve = cache(self._resolve)
        self.fingerprint = cache(self._fingerprint)

    def is_file(self, path: str) -> bool:
        real = self.resolve(path)
        return real is not None and not self._entries[real].startswith(_FOLDER)

    def is_folder(self, path: str) -> bool:
        real = self.resolve(path)
        return real is not None and self._entries[real].startswith(_FOLDER)

    def names(self, folder: str) -> list[str]:
        return self._children(real) if (real := self.resolve(folder)) else []

    def read(self, path: str) -> bytes:
        return self.read_all([path])[0]

    def read_all(self, paths: Sequence[str]) -> list[bytes]:
        """The files must exist. Their size is checked before any is read."""
        oids = [self._oid(self.resolve(path) or path) for path in paths]
        if sum(self.repository.objects.sizes(oids)) > MOST_BYTES:
            raise LimitError(f"its files come to over {MOST_BYTES // 10**6} MB")
        return self.repository.objects.blobs(oids)

    def walk(self, folder: str) -> dict[str, str]:
        """The real path of each file below the folder, by its path from there, with links followed."""
        files: dict[str, str] = {}
        real = self.resolve(folder)
        pending = [("", real, [real])] if real else []
        seen = 0
        for prefix, current, above in pending:
            seen += len(self._children(current))
            if seen > MOST_FILES:
                raise LimitError(f"it has over {MOST_FILES:,} files")
            for name in self._children(current):
                # Git can store the name `..`, although it will not check it out.
                target = None if name in (".", "..") else self.resolve(f"{current}/{name}")
                if target and self.is_file(target):
                    files[prefix + name] = target
                elif len(above) > MOST_STEPS_IN_A_PATH:
                    raise LimitError(f"its folders are nested over {MOST_STEPS_IN_A_PATH} deep")
                elif target and not any(within(each, target) for each in above):
                    pending.append((f"{prefix}{name}/", target, [*above, target]))
        return files

    def _reach(self, path: str) -> Iterator[str | None]:
        """What the path resolves to, and each link that leads on from it."""
        pending, seen, entered = [path], {path}, set()
        for current in pending:
            target = self.resolve(current)
            yield target
            if target and target not in entered:
                entered.add(target)
                links = [link for link in _below(target, self._link_paths) if link not in seen]
                pending += links
                seen.update(links)

    def _fingerprint(self, path: str) -> str:
        """Changes whenever anything that `walk` or `read` would give for the path does."""
        if self.resolve(path) == path and not _below(path, self._link_paths):
            return f"{path}:{self._entries[path]}"
        return " ".join([f"{each}:{self._entries[each]}" if each else "-" for each in self._reach(path)])

    def _resolve(self, path: str) -> str | None:
        # Git lists nothing below a link, so a path that it lists has none on its way.
        if self._entries.get(path, _LINK)[:6] not in (_LINK, _SUBMODULE) and "/." not in f"/{path}":
            return path
        real, pending, followed = "", path.split("/")[::-1], 0
        for _ in range(MOST_STEPS_IN_A_PATH):
            if not pending:
                return real or None
            name = pending.pop()
            if name == "..":
                if not real:
                    return None
                real = posixpath.dirname(real)
            elif name not in ("", "."):
                step = f"{real}/{name}" if real else name
                mode = self._entries.get(step, _SUBMODULE)[:6]
                if (
                    mode == _LINK
                    and followed < MOST_LINKS_IN_A_PATH
                    and not self._links[step].startswith("/")
                ):
                    followed += 1
                    pending += self._links[step].split("/")[::-1]
                elif mode in (_LINK, _SUBMODULE):
                    return None
                else:
                    real = step
        return None

    def _oid(self, path: str) -> str:
        return self._entries[path].rpartition(" ")[2]

    @cached_property
    def _link_paths(self) -> list[str]:
        paths = sorted(path for path, entry in self._entries.items() if entry.startswith(_LINK))
        if len(paths) > MOST_LINKS:
            raise LimitError(f"the commit has over {MOST_LINKS:,} links")
        return paths

    @cached_property
    def _links(self) -> dict[str, str]:
        paths = self._link_paths
        oids = [self._oid(path) for path in paths]
        if oids and max(self.repository.objects.sizes(oids)) > LONGEST_LINK:
            raise LimitError(f"a link's target is over {LONGEST_LINK:,} bytes long")
        targets = self.repository.objects.blobs(oids) if oids else []
        return {path: target.decode(errors="replace") for path, target in zip(paths, targets, strict=True)}

    def _list(self, folder: str) -> list[str]:
        start = len(folder) + 1
        return [path[start:] for path in _below(folder, self._paths) if path.rfind("/") < start]

    @cached_property
    def _paths(self) -> list[str]:
        return sorted(self._entries)


def trees(repository: Repository, *revisions: str) -> list[Tree]:
    """Listed side by side. One revision gives one tree."""
    with ThreadPoolExecutor() as pool:
        listed = {each: pool.submit(Tree, repository, each) for each in dict.fromkeys(revisions)}
    return [listed[each].result() for each in revisions]


def _below(folder: str, sorted_paths: list[str]) -> list[str]:
    # "0" comes right after "/".
    return sorted_paths[bisect_left(sorted_paths, f"{folder}/") : bisect_left(sorted_paths, f"{folder}0")]


def within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(f"{folder}/")

"""The files that a source hands to Flux."""

import posixpath
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from msgspec import Struct
from pathspec import GitIgnoreSpec

from bot.git.tree import Tree, within
from bot.yaml11 import load_values

KUSTOMIZATION_FILES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_IGNORE_FILE = ".sourceignore"
# What source-controller leaves out by itself, as far as it can be YAML.
_ALWAYS_IGNORED = (
    *(".github/", ".circleci/", ".travis.yml", ".gitlab-ci.yml", "appveyor.yml", ".drone.yml"),
    *("cloudbuild.yaml", "codeship-*.yml", ".goreleaser.yml", ".sops.yaml", ".flux.yaml"),
)


def clean(path: str) -> str:
    """A path in a source, as Flux reads it: it cannot leave, and the top is empty."""
    return posixpath.normpath(f"/{path}").lstrip("/")


class Files:
    """One commit's files, read from git in few batches."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._data: dict[str, bytes] = {}
        self._parsed: dict[str, dict[str, Any]] = {}
        self._ignores: dict[tuple[str, str | None], GitIgnoreSpec] = {}

    @cached_property
    def paths(self) -> list[str]:
        return self.tree.repository.run(
            "ls-tree", "-r", "-z", "--name-only", "--full-tree", self.tree.revision
        ).fields

    def names(self, folder: str) -> Iterable[str]:
        return self.tree.names(folder) if folder else {path.partition("/")[0] for path in self.paths}

    def read(self, paths: Iterable[str]) -> dict[str, bytes]:
        paths = list(paths)
        if unread := [path for path in dict.fromkeys(paths) if path not in self._data]:
            self._data.update(zip(unread, self.tree.read_all(unread), strict=True))
        return {path: self._data[path] for path in paths}

    def mapping(self, path: str) -> dict[str, Any]:
        """A kustomization. Raises YamlError."""
        if path not in self._data:
            known = (each for each in self.paths if each.endswith(KUSTOMIZATION_FILES))
            self.read([path, *filter(self.tree.is_file, known)])
        if path not in self._parsed:
            self._parsed[path] = load_values(self._data[path])
        return self._parsed[path]

    def is_ignored(self, path: str, patterns: str | None) -> bool:
        """`patterns` is the source's `ignore`, which takes the place of the built-in list."""
        steps = path.split("/")
        ignored = False
        for depth in range(len(steps)):
            verdict = self._ignore("/".join(steps[:depth]), patterns).check_file("/".join(steps[depth:]))
            ignored = ignored if verdict.include is None else verdict.include
        return ignored

    def _ignore(self, folder: str, patterns: str | None) -> GitIgnoreSpec:
        if (folder, patterns) not in self._ignores:
            path = posixpath.join(folder, _IGNORE_FILE)
            written = self.read([path])[path] if self.tree.is_file(path) else b""
            lines = written.decode("utf-8-sig", errors="replace").splitlines()
            if not folder:
                lines = [*_ALWAYS_IGNORED, *lines] if patterns is None else [*lines, *patterns.splitlines()]
            self._ignores[folder, patterns] = GitIgnoreSpec.from_lines(lines)
        return self._ignores[folder, patterns]


class Artifact(Struct, frozen=True):
    files: Files
    # Each place in the artifact with the path in the repository that is copied there. Later ones win.
    mounts: tuple[tuple[str, str], ...] = (("", ""),)
    ignore: str | None = None

    def file(self, path: str) -> str | None:
        """Where the repository has this file."""
        return next(filter(self.files.tree.is_file, self._origins(path)), None)

    def is_folder(self, path: str) -> bool:
        return (
            not path
            or any(map(self.files.tree.is_folder, self._origins(path)))
            or any(place.startswith(f"{path}/") for place, _ in self.mounts)
        )

    def names(self, folder: str) -> list[str]:
        prefix = f"{folder}/" if folder else ""
        below = (place.removeprefix(prefix) for place, _ in self.mounts if place.startswith(prefix))
        names = {name for origin in self._origins(folder) for name in self.files.names(origin)}
        return sorted((names | {place.partition("/")[0] for place in below}) - {"", ".", ".."})

    def origin(self, path: str) -> str:
        """Where the repository has this path, or would."""
        origins = self._origins(path)
        return next(filter(self.files.tree.resolve, origins), origins[0] if origins else path)

    def _origins(self, path: str) -> list[str]:
        return [
            posixpath.join(origin, path.removeprefix(place).lstrip("/")).rstrip("/")
            for place, origin in reversed(self.mounts)
            if not place or within(path, place)
        ]

"""Tells which of a cluster's sources are this repository."""

import posixpath
import re
from collections.abc import Iterable

from bot.flux.artifact import Artifact, Files, clean
from bot.flux.errors import UnavailableError
from bot.flux.specs import Reference
from rules.model.manifest import VOLATILE, Manifest, dig, mappings, text

SOURCE_GROUP = "source.toolkit.fluxcd.io"
BOOTSTRAP = Reference("GitRepository", "flux-system", "flux-system")
_GROUPS = ("", SOURCE_GROUP, "source.extensions.fluxcd.io")
_COPY = re.compile(r"@([\w-]+)/([^*?\[{]*?)(/?\*\*|/)?")
Name = tuple[str, str, str]


class Objects:
    """What Flux looks up by name. It retries until a thing is there, so the order does not matter."""

    def __init__(self) -> None:
        self.named: dict[Name, Manifest] = {}

    def add(self, manifests: Iterable[Manifest]) -> None:
        for each in manifests:
            if each.group in _GROUPS:
                self.named.setdefault((each.kind, each.namespace, each.name), each)
                for _, made in mappings(each.body, "spec", "artifacts") if each.group == _GROUPS[2] else ():
                    self.named.setdefault(("ExternalArtifact", each.namespace, text(made, "name")), each)

    def get(self, kind: str, namespace: str, name: str) -> Manifest | None:
        return self.named.get((kind, namespace, name))


def full_name(reference: Reference, namespace: str) -> Name:
    return reference.kind, reference.namespace or namespace, reference.name


def reference_in(value: object) -> Reference:
    return Reference(text(value, "kind"), text(value, "name"), text(value, "namespace"))


class Sources:
    def __init__(self, files: Files, objects: Objects, configured: Iterable[str]) -> None:
        self._files = files
        self._objects = objects
        self._own: set[Name] = set()
        for each in configured:
            namespace, _, name = each.rpartition("/")
            self._own |= {(kind, namespace, name) for kind in ("GitRepository", "OCIRepository")}

    def claim(self, source: Name) -> None:
        self._own.add(source)

    def is_known(self, source: Name) -> bool:
        return source in self._own or source in self._objects.named

    def artifact(self, source: Name, path: str) -> Artifact:
        """`path` is what is wanted of it. Raises UnavailableError."""
        declared = self._objects.get(*source)
        if VOLATILE in path:
            raise UnavailableError("only the cluster knows its path")
        if declared and declared.kind == "ArtifactGenerator":
            return self._generated(declared, source[2])
        if not self._is_own(source, clean(path)):
            raise UnavailableError("{} {}/{} is not this repository".format(*source))
        ignore = declared.get("spec", "ignore") if declared else None
        return Artifact(self._files, ignore=ignore if isinstance(ignore, str) else None)

    def _is_own(self, source: Name, path: str) -> bool:
        if source in self._own or source[0] != "GitRepository":
            return source in self._own
        declared = self._objects.get(*source)
        own = {_address(found) for each in self._own if (found := self._objects.get(*each))}
        if declared and own:
            return _address(declared) in own
        # With no address to compare, it is this repository if it follows a branch and has the folder.
        pinned = declared and any(declared.get("spec", "ref", key) for key in ("tag", "semver", "commit"))
        return not pinned and "/" in path and self._files.tree.is_folder(path)

    def _generated(self, generator: Manifest, name: str) -> Artifact:
        sources = {
            text(each, "alias"): full_name(reference_in(each), generator.namespace)
            for _, each in mappings(generator.body, "spec", "sources")
        }
        made = next(
            each for _, each in mappings(generator.body, "spec", "artifacts") if text(each, "name") == name
        )
        mounts = []
        for _, step in mappings(made, "copy"):
            origin, target = _COPY.fullmatch(text(step, "from")), text(step, "to").removeprefix("@artifact")
            plain = not dig(step, "exclude") and text(step, "strategy") in ("", "Overwrite")
            if not (origin and plain and origin[1] in sources):
                raise UnavailableError(f"{generator} picks or merges files in a way that is not followed")
            if not self._is_own(sources[origin[1]], path := clean(origin[2])):
                raise UnavailableError(f"{generator} copies from another repository")
            # As with `cp`, only `folder/**` puts the content itself there.
            by_name = "*" not in (origin[3] or "") and (
                target.endswith("/") or not self._files.tree.is_file(path)
            )
            mounts.append((clean(f"{target}/{posixpath.basename(path)}" if by_name else target), path))
        return Artifact(self._files, tuple(mounts))


def _address(source: Manifest) -> tuple[str, str]:
    """The same over SSH and HTTPS."""
    url = re.sub(r"^\w+://([^@/]*@)?|(\.git)?/*$", "", text(source.body, "spec", "url").lower())
    ref = (text(source.body, "spec", "ref", key) for key in ("commit", "name", "semver", "tag", "branch"))
    return url, next(filter(None, ref), "master").removeprefix("refs/heads/")

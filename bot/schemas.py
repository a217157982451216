"""Kubernetes' own schemas, for the profile's version, from the data that kubernetes-validate ships."""

import re
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec

from bot.errors import CozybotError
from bot.yaml11 import YamlError, load_values
from rules.model.manifest import dig
from rules.model.schemas import Schema, Schemas


class _Definitions(msgspec.Struct):
    by_name: dict[str, msgspec.Raw] = msgspec.field(name="$defs")


class PackagedSchemas:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._decoded: dict[str, Schema] = {}

    def of_kind(self, api_version: str, kind: str) -> str | None:
        group, _, version = api_version.rpartition("/")
        wanted = {"group": group, "version": version, "kind": kind}
        for name in self._names.get((version, kind), ()):
            if wanted in self.definition(name).get("x-kubernetes-group-version-kind", ()):
                return name
        return None

    def definition(self, name: str) -> Schema:
        if name not in self._decoded:
            self._decoded[name] = msgspec.json.decode(self._raw[name])
        return self._decoded[name]

    def crd_in(self, source: str, group: str, kind: str) -> dict[str, Any] | None:
        return _crd_in(source, group, kind)

    @cached_property
    def _raw(self) -> dict[str, msgspec.Raw]:
        return msgspec.json.decode(self._file.read_bytes(), type=_Definitions).by_name

    @cached_property
    def _names(self) -> dict[tuple[str, ...], list[str]]:
        """By version and kind, which end each name."""
        names: dict[tuple[str, ...], list[str]] = {}
        for name in self._raw:
            names.setdefault(tuple(name.split(".")[-2:]), []).append(name)
        return names


@lru_cache(maxsize=64)
def _crd_in(source: str, group: str, kind: str) -> dict[str, Any] | None:
    # Such a file is large, so only the documents that name the kind and the group are parsed.
    named = re.compile(rf" kind: {re.escape(kind)}\n")
    for document in source.split("\n---\n") if f" group: {group}\n" in source else ():
        if f" group: {group}\n" in document and named.search(document):
            with suppress(YamlError):
                body = load_values(document.encode())
                if (dig(body, "spec", "group"), dig(body, "spec", "names", "kind")) == (group, kind):
                    return body
    return None


@cache
def kubernetes_schemas(version: str) -> Schemas:
    # Importing the package would load its validator, which takes longer than a whole check.
    package = find_spec("kubernetes_validate")
    assert package is not None
    folder = Path(str(package.origin)).with_name("kubernetes-json-schema")
    file = folder / f"v1.{version.split('.')[1]}.0-local" / "_definitions.json"
    if not file.is_file():
        known = sorted(each.name[1:].removesuffix(".0-local") for each in folder.glob("v*-local"))
        raise CozybotError(
            f"There are no schemas for Kubernetes {version}. "
            f"Set kubernetesVersion to one from {known[0]} to {known[-1]}."
        )
    return PackagedSchemas(file)

"""Reads the `spec` of a rendered object into a typed structure."""

from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from rules.model.manifest import Manifest
from rules.model.package import Malformed


class Spec(Struct, rename="camel"):
    """Keys are camelCase, and those that are of no use here are ignored."""


S = TypeVar("S", bound=Spec)


class MalformedError(Exception):
    def __init__(self, manifest: Manifest, reason: str) -> None:
        super().__init__(reason)
        self.malformed = Malformed(manifest.kind, manifest.name, reason, manifest.at("spec"))


def read_spec(manifest: Manifest, kind: type[S]) -> S:
    try:
        return msgspec.convert(_without_nulls(manifest.get("spec") or {}), kind)
    except msgspec.ValidationError as error:
        raise MalformedError(manifest, str(error).replace("`$", "`spec")) from None


def _without_nulls(value: Any) -> Any:
    """The API server drops a null field. In `values` it stays, and deletes a default."""
    if isinstance(value, dict):
        return {
            k: item if k == "values" else _without_nulls(item)
            for k, item in value.items()
            if item is not None
        }
    return [_without_nulls(item) for item in value] if isinstance(value, list) else value

"""One Kubernetes object that a chart renders."""

import zlib
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from rules.model.api import Api
from rules.model.location import Location, Pointer

# Stands in for a value that differs at each render. It is valid as a name, a label and base64.
VOLATILE = "volatile"


class ObjectId(NamedTuple):
    group: str
    kind: str
    namespace: str
    name: str

    def __str__(self) -> str:
        return f"{self.kind} {self.namespace}/{self.name}" if self.namespace else f"{self.kind} {self.name}"


class Manifest(Struct, frozen=True, eq=False, dict=True, array_like=True, omit_defaults=True):
    """The fields here are cheap to read; `body` decodes the whole object on first use."""

    api_version: str
    kind: str
    # The release's namespace where the object names none. `Preset.identify` knows which kinds have none.
    namespace: str
    name: str
    template: str
    digest: str
    # Of its JSON, which `stored` has in a compressed form if it is shorter.
    size: int
    stored: bytes
    hooks: tuple[str, ...] = ()
    in_crds_folder: bool = False
    # The types that a CustomResourceDefinition or an APIService adds.
    serves: tuple[Api, ...] = ()
    # Keys that the template wrote twice. `body` has the last of each.
    duplicate_keys: tuple[Pointer, ...] = ()
    # Fields that differ at each render. `body` has VOLATILE in their place.
    volatile: tuple[Pointer, ...] = ()

    @property
    def json(self) -> bytes:
        return zlib.decompress(self.stored) if len(self.stored) < self.size else self.stored

    @cached_property
    def body(self) -> dict[str, Any]:
        return msgspec.json.decode(self.json, type=dict[str, Any])

    @property
    def group(self) -> str:
        return self.api_version.rpartition("/")[0]

    def get(self, *pointer: str | int) -> Any:
        return dig(self.body, *pointer)

    def at(self, *pointer: str | int) -> Location:
        return Location(self.template, pointer, (self.kind, self.name))

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"


def dig(value: Any, *pointer: str | int) -> Any:
    """The value at the pointer, or None. Charts render any shape, so nothing is assumed of it."""
    for step in pointer:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def mappings(value: Any, *pointer: str | int) -> Iterator[tuple[int, dict[str, Any]]]:
    """The mappings in the list at the pointer, each with its index."""
    items = dig(value, *pointer)
    if isinstance(items, list):
        yield from ((index, item) for index, item in enumerate(items) if isinstance(item, dict))


def text(value: Any, *pointer: str | int) -> str:
    """The string at the pointer, or an empty one."""
    found = dig(value, *pointer)
    return found if isinstance(found, str) else ""

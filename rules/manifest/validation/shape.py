"""The walk that all types share: declared fields, types, and the keys of lists."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any, NamedTuple

from rules.manifest.validation.fault import Fault, Flaw
from rules.model.fields import mapping, sequence
from rules.model.location import Pointer
from rules.model.manifest import VOLATILE
from rules.model.schemas import Schema
from rules.words import listing

TYPE_NAMES = {
    "array": "a list",
    "boolean": "a boolean",
    "integer": "an integer",
    "null": "null",
    "number": "a number",
    "object": "a mapping",
    "string": "a string",
}
_TYPES = {list: "array", bool: "boolean", int: "integer", float: "number", dict: "object", str: "string"}


def type_of(value: Any) -> str:
    return "integer" if isinstance(value, float) and value.is_integer() else _TYPES.get(type(value), "null")


class Place(NamedTuple):
    pointer: Pointer
    schema: Schema
    parent: "Place | None"

    def outwards(self) -> Iterator["Place"]:
        yield self
        yield from self.parent.outwards() if self.parent else ()


class Shape(ABC):
    @abstractmethod
    def resolved(self, schema: Schema) -> Schema: ...

    @abstractmethod
    def types(self, schema: Schema) -> list[str]:
        """None at all where any will do."""

    @abstractmethod
    def undeclared(self, place: Place) -> Flaw | None:
        """What becomes of a field that this mapping's schema does not have."""

    @abstractmethod
    def value_faults(self, value: Any, place: Place) -> Iterator[Fault]:
        """For a value that is null or of the right type."""

    def faults(
        self, value: Any, schema: Schema, pointer: Pointer = (), parent: Place | None = None
    ) -> Iterator[Fault]:
        if isinstance(value, str) and VOLATILE in value:
            return
        place = Place(pointer, self.resolved(schema), parent)
        found, wanted = type_of(value), self.types(place.schema)
        if wanted and found not in (*wanted, "null") and not (found == "integer" and "number" in wanted):
            names = " or ".join(TYPE_NAMES[each] for each in wanted)
            yield Fault(Flaw.TYPE, pointer, f"must be {names}, not {TYPE_NAMES[found]}")
            return
        yield from self.value_faults(value, place)
        if isinstance(value, dict):
            for key, item in value.items():
                yield from self.field_faults(key, item, place)
        elif isinstance(value, list) and (items := mapping(place.schema, "items")):
            yield from self._key_faults(value, place)
            for index, item in enumerate(value):
                yield from self.faults(item, items, (*pointer, index), place)

    def field_faults(self, key: str, value: Any, place: Place) -> Iterator[Fault]:
        pointer = (*place.pointer, key)
        schema = mapping(place.schema, "properties").get(key, place.schema.get("additionalProperties"))
        if isinstance(schema, dict):
            yield from self.faults(value, schema, pointer, place)
        elif not schema and (flaw := self.undeclared(place)) and (value or flaw is Flaw.UNKNOWN):
            yield Fault(flaw, pointer, meant=self._meant(key, place))

    def _key_faults(self, items: list[Any], place: Place) -> Iterator[Fault]:
        list_type = place.schema.get("x-kubernetes-list-type")
        if list_type not in ("map", "set"):
            return
        keys = [str(key) for key in sequence(place.schema, "x-kubernetes-list-map-keys")]
        fields = mapping(self.resolved(place.schema["items"]), "properties")
        seen = set()
        for index, item in enumerate(items):
            pointer = (*place.pointer, index)
            if item is None:
                yield Fault(Flaw.NULL, pointer, "must not be null")
            elif isinstance(item, dict) or not keys:
                values = [item.get(key, mapping(fields, key).get("default")) for key in keys]
                identity = repr(values or item)
                if identity in seen and VOLATILE not in identity:
                    what = f"the {listing(keys)} ({listing(values)}) of " if keys else ""
                    yield Fault(Flaw.DUPLICATE, pointer, f"repeats {what}an earlier entry")
                seen.add(identity)

    def _meant(self, key: str, place: Place) -> Pointer:
        """The same field further out or one step further in, or else one that is spelt alike."""
        fields = mapping(place.schema, "properties")
        for outer in place.outwards():
            if (
                key in mapping(outer.schema, "properties")
                and key not in place.pointer[len(outer.pointer) :][:1]
            ):
                return (*outer.pointer, key)
        inner = [
            name for name in fields if key in mapping(self.resolved(mapping(fields, name)), "properties")
        ]
        if len(inner) == 1:
            return (*place.pointer, inner[0], key)
        return next(((*place.pointer, name) for name in get_close_matches(key, fields, n=1, cutoff=0.8)), ())

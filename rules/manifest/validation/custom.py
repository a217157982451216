"""Custom resources, which the server checks against the schema in their CRD."""

from collections.abc import Iterator
from typing import Any

from rules.manifest.validation.built_in import BuiltIn
from rules.manifest.validation.constraints import broken_constraints
from rules.manifest.validation.fault import Fault, Flaw
from rules.manifest.validation.shape import TYPE_NAMES, Place, Shape
from rules.model.fields import mapping, sequence
from rules.model.manifest import text
from rules.model.schemas import Schema, Schemas

_OBJECT_META = {"$ref": "io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"}
_TYPE_META = {
    "apiVersion": {"type": "string", "pattern": "^[^/]+(/[^/]*)?$"},
    "kind": {"type": "string", "pattern": "^[A-Za-z]([-A-Za-z0-9]*[A-Za-z0-9])?$"},
}
_PRESERVES = "x-kubernetes-preserve-unknown-fields"
_EMBEDDED = "x-kubernetes-embedded-resource"


class Custom(Shape):
    def __init__(self, schemas: Schemas) -> None:
        self._built_in = BuiltIn(schemas)

    def resource_faults(
        self, body: dict[str, Any], schema: Schema, *, resets_status: bool
    ) -> Iterator[Fault]:
        for fault in self.faults(body, {**schema, _EMBEDDED: True}):
            # A status that only its controller may write is decoded, and then thrown away.
            thrown_away = resets_status and fault.pointer[:1] == ("status",)
            if not thrown_away or fault.flaw in (Flaw.UNKNOWN, Flaw.TYPE, Flaw.DUPLICATE):
                yield fault

    def resolved(self, schema: Schema) -> Schema:
        return schema

    def types(self, schema: Schema) -> list[str]:
        if schema.get("x-kubernetes-int-or-string"):
            return ["integer", "string"]
        return [named] if (named := text(schema, "type")) in TYPE_NAMES else []

    def undeclared(self, place: Place) -> Flaw | None:
        if place.schema.get(_PRESERVES) or place.schema.get("type") != "object":
            return None
        # Apply lets these through, and pruning then takes them out.
        lenient = not place.schema.get("properties") or any(
            outer.schema.get(_PRESERVES) for outer in place.outwards()
        )
        return Flaw.DROPPED if lenient else Flaw.UNKNOWN

    def field_faults(self, key: str, value: Any, place: Place) -> Iterator[Fault]:
        if not place.schema.get(_EMBEDDED) or key not in (*_TYPE_META, "metadata"):
            yield from super().field_faults(key, value, place)
        elif key == "metadata":
            yield from self._built_in.faults(value, _OBJECT_META, (*place.pointer, key), place)
        else:
            yield from (
                self.faults(value, _TYPE_META[key], (*place.pointer, key), place) if place.parent else ()
            )

    def value_faults(self, value: Any, place: Place) -> Iterator[Fault]:
        schema = place.schema
        if value is None:
            if self.types(schema) and not schema.get("nullable") and "default" not in schema:
                yield Fault(Flaw.NULL, place.pointer, "must not be null")
            return
        if isinstance(value, dict):
            fields = mapping(schema, "properties")
            defaults = {
                key: each["default"]
                for key, each in fields.items()
                if isinstance(each, dict) and "default" in each
            }
            value = {**defaults, **value}
            for key in [
                *sequence(schema, "required"),
                *(_TYPE_META if schema.get(_EMBEDDED) else ()),
            ]:
                if str(key) not in value:
                    yield Fault(Flaw.VALUE, (*place.pointer, str(key)), "is required")
        yield from (Fault(Flaw.VALUE, place.pointer, reason) for reason in broken_constraints(value, schema))

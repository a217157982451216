"""Kubernetes' own types, which the server decodes into Go structs."""

import re
from collections.abc import Iterator
from typing import Any

from rules.manifest.validation.fault import Fault, Flaw
from rules.manifest.validation.shape import Place, Shape
from rules.model.fields import mapping
from rules.model.schemas import Schema, Schemas

_QUANTITY = re.compile(r"\s*(?=\S)[+-]?\d*(\.\d*)?([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d+)?\s*")
_FORMATS = {
    "byte": ("base64", re.compile(r"([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?")),
    "date-time": ("a time", re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)")),
    "quantity": ("a quantity such as `500m` or `2Gi`", _QUANTITY),
}
_FORMAT_OF = {"Quantity": "quantity", "IntOrString": "int-or-string"}
# The server does not enforce `required` as such, and fills in or ignores many of those fields.
# For these definitions its own checks come to the same.
ENFORCE_REQUIRED = frozenset({
    "ConfigMapKeySelector", "Container", "ContainerPort", "CronJobSpec", "DaemonSetSpec", "DeploymentSpec",
    "EnvVar", "HTTPGetAction", "HTTPIngressPath", "IngressServiceBackend", "JobSpec", "KeyToPath",
    "LabelSelectorRequirement", "NodeSelectorRequirement", "PodAffinityTerm", "PodSpec", "PolicyRule",
    "RoleBinding", "SecretKeySelector", "ServicePort", "StatefulSetSpec", "ValidatingWebhook", "Volume",
    "VolumeMount",
})  # fmt: skip


class BuiltIn(Shape):
    def __init__(self, schemas: Schemas) -> None:
        self._schemas = schemas
        self._resolved: dict[str, Schema] = {}

    def resolved(self, schema: Schema) -> Schema:
        if not (reference := schema.get("$ref")):
            return schema
        if reference not in self._resolved:
            name = reference.rpartition("/")[2]
            self._resolved[reference] = _as_enforced(name.rpartition(".")[2], self._schemas.definition(name))
        return self._resolved[reference]

    def types(self, schema: Schema) -> list[str]:
        if "oneOf" in schema:
            return [name for each in schema["oneOf"] for name in self.types(each)]
        named = schema.get("type", [])
        return [named] if isinstance(named, str) else [each for each in named if each != "null"]

    def undeclared(self, place: Place) -> Flaw | None:
        return Flaw.UNKNOWN if "properties" in place.schema else None

    def value_faults(self, value: Any, place: Place) -> Iterator[Fault]:
        form = place.schema.get("format")
        if isinstance(value, dict):
            for key in place.schema.get("required", ()):
                if value.get(key) is None:
                    yield Fault(Flaw.VALUE, (*place.pointer, key), "is required")
        elif isinstance(value, str) and form in _FORMATS:
            name, pattern = _FORMATS[form]
            if not pattern.fullmatch(re.sub("[\r\n]", "", value) if form == "byte" else value):
                yield Fault(Flaw.TYPE, place.pointer, f"must be {name}")
        elif isinstance(value, int | float) and form == "int-or-string" and not -(2**31) <= value < 2**31:
            yield Fault(Flaw.TYPE, place.pointer, "must fit in 32 bits")


def _as_enforced(name: str, definition: Schema) -> Schema:
    """The published schemas leave out formats and defaults that the server has."""
    schema = definition if name in ENFORCE_REQUIRED else {**definition, "required": ()}
    if name in _FORMAT_OF:
        return {**schema, "format": _FORMAT_OF[name]}
    if name in ("ContainerPort", "ServicePort"):
        fields = mapping(schema, "properties")
        return {**schema, "properties": {**fields, "protocol": {**fields["protocol"], "default": "TCP"}}}
    return schema

"""Kubernetes' own schemas."""

from typing import Any, Protocol

# One node of an OpenAPI schema.
Schema = dict[str, Any]


class Schemas(Protocol):
    """Those of one Kubernetes version. Each is read when it is first asked for."""

    def of_kind(self, api_version: str, kind: str) -> str | None:
        """The name of the definition of one of Kubernetes' own types."""

    def definition(self, name: str) -> Schema:
        """It refers to others with a `$ref` that ends with their name."""

    def crd_in(self, source: str, group: str, kind: str) -> dict[str, Any] | None:
        """The CustomResourceDefinition of this kind, if the YAML text has one."""

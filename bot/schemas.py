"""Kubernetes' own schemas, for the profile's version."""

from rules.model.schemas import Schemas


def kubernetes_schemas(version: str) -> Schemas:
    return version

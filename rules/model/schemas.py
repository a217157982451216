"""Kubernetes' own schemas."""

from typing import Protocol


class Schemas(Protocol):
    pass

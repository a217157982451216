"""The base of every part of a profile."""

from msgspec import Struct


class Section(Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    """Keys are camelCase, and an unknown one is an error."""

"""One thing that is wrong with one field."""

from enum import Enum, auto
from typing import NamedTuple

from rules.model.location import Pointer


class Flaw(Enum):
    # Only server-side apply rejects these three.
    UNKNOWN = auto()
    DUPLICATE = auto()
    NULL = auto()
    # The request cannot be decoded.
    TYPE = auto()
    # The object is refused after mutating webhooks have had their turn.
    VALUE = auto()
    # The object is accepted without this field.
    DROPPED = auto()


class Fault(NamedTuple):
    flaw: Flaw
    pointer: Pointer
    # Completes a sentence that starts with the field. It never has the value, which may be a secret.
    reason: str = ""
    # For a field that the schema lacks: the field that was probably meant.
    meant: Pointer = ()

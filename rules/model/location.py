"""Where in the repository a thing is written."""

from msgspec import Struct

# Mapping keys, and list items by their index, their value or their `name`.
Pointer = tuple[str | int, ...]


class Location(Struct, frozen=True):
    """A place in a file. Rules give a pointer; it becomes a line only if the finding is reported."""

    path: str
    pointer: Pointer = ()
    # The kind and name of the object that the pointer starts from.
    subject: tuple[str, str] | None = None
    line: int | None = None

    def at(self, *steps: str | int) -> "Location":
        return Location(self.path, self.pointer + steps, self.subject)


def dotted(pointer: Pointer) -> str:
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in pointer).removeprefix(".")

"""Why a Kustomization or a HelmRelease has no output."""

from rules.model.location import Location
from rules.model.release import Cause, Failure


class UnavailableError(Exception):
    """Nothing is known to be wrong, but an input cannot be had."""


class MissingError(UnavailableError):
    """It names a path that this repository should have, and does not."""

    def __init__(self, what: str, path: str) -> None:
        super().__init__(f"there is no {what} {path}")
        self.what, self.path = what, path


class BrokenError(Exception):
    """Flux would fail too."""

    def __init__(self, reason: str, location: Location) -> None:
        super().__init__(reason)
        self.failure = Failure(Cause.BROKEN, reason, location)

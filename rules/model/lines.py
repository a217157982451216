"""The other branches that releases are made from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ReleaseLines:
    pass

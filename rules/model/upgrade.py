"""The head, as an upgrade over a cluster that runs the base."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Upgrade:
    pass

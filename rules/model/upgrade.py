"""The head, as an upgrade over a cluster that runs the base."""

from collections.abc import Callable
from typing import NamedTuple

from msgspec import Struct, field

from rules.model.platform import Migrations
from rules.model.release import Failure, ReleaseKey, Render


class Rehearsal(NamedTuple):
    """One release's renders against a running cluster. None where a fresh install says it all."""

    # The base over itself, so that what every upgrade does is not blamed on this one.
    before: Render | None = None
    # The head over the base.
    after: Render | None = None
    # The head over itself.
    again: Render | None = None
    # Why the head's chart does not take the base's defaults as stored values.
    refusal: Failure | None = None


class Upgrade(Struct, frozen=True):
    # By the label of the preset. A function, so that the rules which need none can run while they render.
    rehearsals: Callable[[], dict[tuple[str, ReleaseKey], Rehearsal]] = dict
    # Those of the base's tip, which has moved on from `Change.base` where the branches conflict.
    tip_migrations: Migrations = field(default_factory=Migrations)
    # For each script that the change edits, the first release tag that has it.
    released: dict[int, str] = {}


def ownership(key: ReleaseKey, target: ReleaseKey) -> dict[str, dict[str, str]]:
    """The metadata that Helm and Flux add to each object of a release."""
    return {
        "annotations": {
            "meta.helm.sh/release-name": target.name,
            "meta.helm.sh/release-namespace": target.namespace,
        },
        "labels": {
            "app.kubernetes.io/managed-by": "Helm",
            "helm.toolkit.fluxcd.io/name": key.name,
            "helm.toolkit.fluxcd.io/namespace": key.namespace,
        },
    }

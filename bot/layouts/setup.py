"""What goes into a preset's install, and what its root asks for."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct, field

from rules.model.package import Malformed, Package, Source
from rules.model.release import Chart, Plan, ReleaseKey, Render


class Setup(Struct, frozen=True):
    """What an administrator supplies in order to install a preset."""

    preset: str
    chart: Chart
    values: dict[str, Any] = {}
    objects: tuple[dict[str, Any], ...] = ()
    # Set where one option is flipped.
    option: str | None = None
    # Values for single releases, which is how an option of their charts is flipped.
    overrides: dict[ReleaseKey, dict[str, Any]] = {}


class Declared(Struct, frozen=True):
    """What the root chart's output asks for, besides any HelmReleases in it."""

    # Finds the chart that the `spec` of a HelmRelease or of an application's release names.
    chart_for: Callable[[dict[str, Any]], Chart | None] = lambda _: None
    packages: dict[str, Package] = {}
    sources: dict[str, Source] = {}
    plans: tuple[Plan, ...] = ()
    # Objects that the operator creates.
    provided: Render = field(default_factory=Render)
    malformed: tuple[Malformed, ...] = ()
    # The plans that objects have led to so far, by the object and all that matters of its release.
    followed: dict[tuple[object, ...], Plan] = {}

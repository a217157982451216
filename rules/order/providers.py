"""Which releases bring a type."""

from collections import defaultdict
from collections.abc import Callable

from rules.model.api import ANY_KIND, Api, ApiSet
from rules.model.derived import kept
from rules.model.manifest import Manifest
from rules.model.preset import Preset
from rules.model.release import Release, Render


class Providers:
    """Versions are not told apart here. One that is not served is a fault of the manifest."""

    def __init__(self, preset: Preset) -> None:
        self._given = _by_group(preset.given_apis)
        self._brought: dict[str, list[tuple[Api, Release]]] = defaultdict(list)
        for release in preset.local:
            for api in release.serves:
                self._brought[api.group].append((api, release))

    def has_group(self, group: str) -> bool:
        return group in self._given or group in self._brought

    def kinds(self, group: str) -> list[str]:
        return sorted({api.kind for api, _ in self._brought.get(group, ())})

    def of_kind(self, group: str, kind: str) -> list[Release]:
        return self._of(group, lambda api: api.kind == kind)

    def of_plural(self, group: str, plural: str) -> list[Release]:
        return self._of(group, lambda api: api.plural == plural)

    def _of(self, group: str, is_it: Callable[[Api], bool]) -> list[Release]:
        """A CRD for the very type outranks a release that is only known to bring its group."""
        brought = self._brought.get(group, ())
        exact = {release.key: release for api, release in brought if is_it(api)}
        return list(
            (exact or {release.key: release for api, release in brought if api.kind == ANY_KIND}).values()
        )


def custom_resources(preset: Preset, release: Release) -> list[Manifest]:
    """The first object of each type that some release has to bring."""
    given = _by_group(preset.given_apis)
    return [
        each
        for group, each in _types(release.render)
        # Only Kubernetes' own types are given with a plural, and nothing adds to their groups.
        if group not in given or not any(api.plural or api.covers(each.kind) for api in given[group])
    ]


@kept
def _types(render: Render) -> list[tuple[str, Manifest]]:
    """One object of each, with its group. A group without a dot is Kubernetes' own."""
    first: dict[object, Manifest] = {}
    for each in render.objects:
        first.setdefault((each.api_version, each.kind, each.hooks), each)
    return [(group, each) for each in first.values() if "." in (group := each.group)]


@kept
def _by_group(apis: ApiSet) -> dict[str, list[Api]]:
    found = defaultdict(list)
    for api in apis:
        found[api.group].append(api)
    return dict(found)

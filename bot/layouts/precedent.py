"""Lets an install take over the releases of a similar one: the base's, or the one without an option.

A release that is declared alike is presumed to render alike. Afterwards, each that could have noticed a
difference in the others is doubted, and the install is played again with those rendered anew.
"""

from collections.abc import Callable, Iterable, Iterator, Set

import msgspec
from msgspec import Struct
from msgspec.structs import astuple, replace

from bot.layouts.site import Site
from rules.diff.pairs import placing
from rules.model.manifest import Manifest
from rules.model.preset import Preset
from rules.model.release import Chart, Plan, Release, ReleaseKey

_MOST_ROUNDS = 4


class Played(Struct, frozen=True):
    """A finished install."""

    preset: Preset
    # The releases that waited for all those before them, in order to read the cluster or take values.
    readers: Set[ReleaseKey]
    # Those that came only once all else was stuck. What they see depends on what was there by then.
    stragglers: Set[ReleaseKey]


class Precedent(Struct, frozen=True):
    played: Played
    is_edited: Callable[[Chart], bool] = lambda _: False
    doubted: Set[ReleaseKey] = frozenset()
    rounds: int = 1

    @property
    def readers(self) -> Set[ReleaseKey]:
        return self.played.readers

    def release_for(self, plan: Plan, _: Site) -> Release | None:
        twin = None if plan.key in self.doubted or plan.key in self.played.stragglers else self.twin_of(plan)
        return None if twin is None or twin.render.failure else twin

    def twin_of(self, plan: Plan) -> Release | None:
        """The release that was declared alike, with a chart that has not been edited since."""
        twin = self.played.preset.releases.get(plan.key)
        edited = plan.chart is not None and self.is_edited(plan.chart)
        return twin if twin and not edited and _declared_alike(plan, twin) else None

    def revised(self, now: Played, taken: Iterable[Release], site: Site) -> "Precedent | None":
        """None if no release that was taken over could tell the two installs apart."""
        difference = _Difference(self.played, now, site)
        doubted = {release.key for release in taken if difference.reaches(release)}
        if not doubted:
            return None
        # A long chain of lookups would take a round for each link.
        more = doubted if self.rounds < _MOST_ROUNDS else self.played.preset.releases.keys()
        return replace(self, doubted=self.doubted | more, rounds=self.rounds + 1)


def _declared_alike(plan: Plan, twin: Release) -> bool:
    fields = astuple(plan)
    # To Python, true equals 1.
    return fields == astuple(twin)[: len(fields)] and (
        not plan.values or msgspec.json.encode(plan.values) == msgspec.json.encode(twin.values)
    )


class _Difference:
    """What one install has and the other lacks."""

    def __init__(self, then: Played, now: Played, site: Site) -> None:
        self._old, self._new, self._now, self._site = then.preset, now.preset, now, site
        old, new = self._old.releases, self._new.releases
        self._come_and_gone = old.keys() ^ new.keys()
        pairs = [(old[key], each) for key, each in new.items() if old.get(key, each) is not each]
        moved = [each for pair in pairs if placing(pair[0]) != placing(pair[1]) for each in pair]
        # Others may see all of such a release where they saw none of it, or the reverse.
        wholly = [*moved, *(old.get(key) or new[key] for key in self._come_and_gone)]
        self._is_reordered = bool(wholly) or then.stragglers != now.stragglers
        objects = [
            *_unshared(self._old.given_objects, self._new.given_objects),
            *(each for one, other in pairs for each in _unshared(one.objects, other.objects)),
            *(each for release in wholly for each in release.objects),
        ]
        self._places = {(each.kind, each.namespace, each.name) for each in objects}
        # An empty name stands for the list of a kind.
        self._names = {(each.kind, name) for each in objects for name in (each.name, "")}
        apis = {api for release in wholly for api in release.serves}
        apis.update(*({*one.serves} ^ {*other.serves} for one, other in pairs))
        self._api_versions = {api.api_version for api in apis}
        # Where an API does not list its kinds, a lookup is told those of its objects.
        unlisted = {each for each in {each.api_version for each in objects} if not site.apis.kinds(each)}
        self._with_other_kinds = self._api_versions | unlisted

    def reaches(self, release: Release) -> bool:
        render, namespace = release.render, release.key.namespace
        for each in release.values_from:
            if (each.kind, namespace, each.name) in self._places:
                return True
        if render.lookups and any((each.kind, each.name) in self._names for each in render.lookups):
            return True
        if not self._with_other_kinds.isdisjoint(render.listed):
            return True
        if release.key not in self._now.readers:
            return False
        if self._api_versions and self._site.tests_for(release, self._api_versions):
            return True
        return self._is_reordered and (self._comes_after_others(release.key) or self._is_held_up(release.key))

    def _comes_after_others(self, key: ReleaseKey) -> bool:
        """Apart from those that only one install has, whose objects count as different anyway."""
        return not self._old.ordering.before(key) ^ self._new.ordering.before(key) <= self._come_and_gone

    def _is_held_up(self, key: ReleaseKey) -> bool:
        """Whether it would be a straggler now, had it waited for its turn."""
        before, in_platform = self._new.ordering.before, self._new.ordering.in_platform
        earlier = before(key)
        late = earlier & self._now.stragglers
        if in_platform(key):
            waits_in_vain = bool(late) or not all(map(in_platform, earlier))
        else:
            # By then, the platform's stragglers are there.
            waits_in_vain = not (earlier <= self._new.releases.keys() and all(map(in_platform, late)))
        return waits_in_vain or any(key in before(each) for each in earlier & self._now.readers)


def _unshared(one: Iterable[Manifest], other: Iterable[Manifest]) -> Iterator[Manifest]:
    """By their text, since a digest can leave the order of words out."""
    if one == other:
        return iter(())
    old, new = ({(each.namespace, each.stored): each for each in side} for side in (one, other))
    return (old.get(key) or new[key] for key in old.keys() ^ new.keys())

"""Remembers the texts that two runs of Helm printed alike. Nothing in them is random.

A render that prints only such texts needs no second sample. Most upgrades are like that: the chart looks
its passwords up rather than making them.
"""

from collections.abc import Sequence

from bot.render.cache import Cache, digest
from rules.model.release import ReleaseKey

_MOST_TEXTS = 2000
Sample = dict[str, bytes]


class SteadyTexts:
    def __init__(self, cache: Cache, release: ReleaseKey, *, live: bool) -> None:
        self._cache, self._key = cache, digest("steady texts", release)
        self._varied_key = digest("varied", release, live)

    @property
    def varied(self) -> bool:
        """Whether its last samples differed, in an install or in an upgrade as the case is."""
        return bool(self._cache.get(self._varied_key, bool))

    def cover(self, sample: Sample) -> bool:
        return set(self._known()).issuperset(map(digest, sample.items()))

    def learn(self, samples: Sequence[Sample]) -> None:
        alike = set(samples[0].items()).intersection(*(each.items() for each in samples[1:]))
        self._cache.put(self._key, tuple(dict.fromkeys([*map(digest, alike), *self._known()]))[:_MOST_TEXTS])
        self._cache.put(self._varied_key, len(alike) < len(samples[0]))

    def _known(self) -> tuple[str, ...]:
        return self._cache.get(self._key, tuple[str, ...]) or ()

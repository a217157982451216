"""What the rules of this family share: a release needs something that other releases bring."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec import Struct

from rules.model.location import Location
from rules.model.platform import Platform
from rules.model.preset import Preset
from rules.model.release import Release, ReleaseKey, Role
from rules.order.remedy import remedy
from rules.rule import Level, Problem, Side, Victims
from rules.vendored import weighed
from rules.words import quote


class Need(Struct, frozen=True):
    preset: Preset
    consumer: Release
    # Any one of them will do.
    providers: Sequence[Release]
    # Reads after "needs", as in "the namespace `a`".
    what: str
    location: Location

    @property
    def comes_late(self) -> bool:
        """Whether it has providers, and none is certain to come first."""
        return bool(self.providers) and not any(map(self._is_in_time, self.providers))

    @property
    def hangs(self) -> bool:
        """Whether every provider waits for the consumer."""
        return all(self.consumer.key in self.preset.ordering.awaited(each.key) for each in self.providers)

    @property
    def origin(self) -> str:
        provider = self.providers[0]
        return quote(provider) + (f" (Package {quote(provider.package)})" if provider.package else "")

    def _is_in_time(self, provider: Release) -> bool:
        ordering, key = self.preset.ordering, self.consumer.key
        # The search through all that comes before goes last, since it is seldom needed.
        return (
            provider.key in (key, self.preset.root.key)
            or any(each.target == provider.key for each in self.consumer.depends_on)
            or (ordering.in_platform(provider.key) and not ordering.in_platform(key))
            or self._is_another_application(provider)
            or provider.key in ordering.before(key)
        )

    def _is_another_application(self, provider: Release) -> bool:
        """A tenant makes its applications in the order that they need."""
        owner = self.preset.outermost(provider)
        return owner.role is Role.APPLICATION and owner is not self.preset.outermost(self.consumer)

    def problem(self, platform: Platform, level: Level, message: str, *, shared: bool = False) -> Problem:
        """`shared` makes it one finding with all others that have this provider."""
        provider = self.providers[0]
        return Problem(
            key=(provider.key,) if shared else (provider.key, self.consumer.key),
            level=weighed(level, self.preset, self.location),
            message=message,
            help=partial(remedy, platform, self.preset, self.consumer, provider),
            location=self.location,
            victims=Victims("That delays", (str(self.consumer),)) if shared else None,
            releases=(self.consumer.key, provider.key),
            preset=self.preset,
        )


Needs = Callable[[Preset, Release], Iterator[Need]]


def consumers(preset: Preset, *, everything: bool = False) -> list[Release]:
    """A release behind a missing Package never starts, and that is the only thing to say of it."""
    return _starting(preset, preset.local) if everything else preset.derived(_judged_consumers)


def _judged_consumers(preset: Preset) -> list[Release]:
    return _starting(preset, preset.judged)


def _starting(preset: Preset, releases: Sequence[Release]) -> list[Release]:
    here = (each for each in releases if not each.remote and each.role is not Role.SPARE)
    return [each for each in here if each.package not in preset.stuck]


def twin_of(side: Side, preset: Preset, release: Release) -> tuple[Preset, Release] | None:
    other = side.other.counterpart(preset) if side.other else None
    return (other, other.releases[release.key]) if other and release.key in other.releases else None


def late_needs(platform: Platform, needs: Needs) -> Iterator[Need]:
    """The first for each consumer and provider."""
    for preset in platform.presets.values():
        for release in consumers(preset):
            first: dict[object, Need] = {}
            for need in needs(preset, release):
                if need.comes_late:
                    first.setdefault(need.providers[0].key, need)
            yield from first.values()


def races_and_hangs(platform: Platform, needs: Needs, meanwhile: str) -> Iterator[Problem]:
    """A hang is an error. The races for one provider are one warning, since retries heal them."""
    late = list(late_needs(platform, needs))
    racing: dict[tuple[str, ReleaseKey], set[ReleaseKey]] = defaultdict(set)
    for need in late:
        racing[need.preset.label, need.providers[0].key].add(need.consumer.key)
    for need in late:
        if need.hangs:
            message = f"{quote(need.consumer)} needs {need.what} from {need.origin}, which waits for it."
            yield need.problem(platform, Level.ERROR, f"{message} A fresh install hangs.")
        elif not _behind_another(need, racing):
            message = f"{need.origin} brings {need.what}, but is not ordered first."
            yield need.problem(
                platform, Level.WARNING, f"{message} Until it is there, {meanwhile}.", shared=True
            )


def _behind_another(need: Need, racing: dict[tuple[str, ReleaseKey], set[ReleaseKey]]) -> bool:
    """Whether it waits for a release that is not ready before the same provider is there."""
    preset, key, provider = need.preset, need.consumer.key, need.providers[0].key
    others = racing[preset.label, provider] | racing[preset.name, provider]
    awaited = preset.ordering.awaited
    return any(key not in awaited(each) for each in others & awaited(key) & preset.releases.keys())

"""One release's render, from Helm's inputs to the model."""

from contextlib import suppress
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from bot.confined import Stopwatch
from bot.render.bundle import BrokenChartError, Bundle
from bot.render.cache import Cache, digest
from bot.render.failures import explain
from bot.render.helm import Helm
from bot.render.manifests import manifests
from bot.render.parcel import Parcel
from bot.render.samples import Sampler
from bot.render.session import Session
from bot.render.steady import Sample, SteadyTexts
from bot.render.traits import Traits
from rules.model.release import ReleaseKey, Render
from rules.model.secrets import without_values


class Job(Struct, frozen=True, dict=True):
    # Names the files that the chart can notice.
    content: str
    traits: Traits
    release: ReleaseKey
    values: bytes
    session: Session
    # Whether the cluster has the release already.
    is_live: bool = False

    @property
    def is_upgrade(self) -> bool:
        return self.is_live and self.traits.sees_upgrade

    @cached_property
    def key(self) -> str:
        """All that the output depends on, but for the answers to its lookups."""
        session = self.session
        return digest(
            self.content, self.release, self.values, session.version, session.capabilities, self.is_upgrade
        )

    def answered_key(self, paths: tuple[str, ...]) -> str:
        return digest(self.key, [(path, self.session.gist(path)) for path in paths])

    def quick_parcel(self, bundle: Bundle) -> Parcel:
        traits = self.traits
        return (
            bundle.parcel(traits.file_reads)
            .abridged(traits.called_files, traits.handled_files)
            .with_quick_keys
        )

    def run(
        self, helm: Helm, bundle: Bundle, cache: Cache, watch: Stopwatch, batched: Sample | None
    ) -> Render:
        """`batched` is what Helm has printed of its quick parcel already."""
        whole, quick = bundle.parcel(self.traits.file_reads), self.quick_parcel(bundle)
        # A failure is explained by the chart as it is written.
        with suppress(BrokenChartError):
            if batched:
                return self._parsed([quick.restored(batched)], bundle, cache, watch)
            if quick is not whole and not (render := self._render(helm, bundle, quick, cache, watch)).failure:
                return render
        return self._render(helm, bundle, whole, cache, watch)

    def _render(self, helm: Helm, bundle: Bundle, parcel: Parcel, cache: Cache, watch: Stopwatch) -> Render:
        sampler = Sampler(helm, parcel, self.traits, self.release, self.values, self.session, self.is_upgrade)
        first, later = sampler.samples(SteadyTexts(cache, self.release, live=self.is_live), watch)
        if first.error:
            failure = explain(first.error, first.printed, bundle, watch)
            reason = without_values(failure.reason, self.session.secrets())
            return replace(self._asked(), failure=replace(failure, reason=reason))
        return self._parsed([first.files, *later], bundle, cache, watch)

    def _parsed(self, samples: list[Sample], bundle: Bundle, cache: Cache, watch: Stopwatch) -> Render:
        return replace(
            self._asked(),
            objects=manifests(
                samples, bundle, self.release.namespace, cache, watch, unsorted=self.traits.unsorted
            ),
            unmet_capabilities=tuple(sorted(self.traits.capabilities - set(self.session.capabilities))),
            omissions=tuple(
                f"values were not validated, because a schema refers to {reference}"
                for reference in sorted(self.traits.outside_references)[:1]
            ),
        )

    def _asked(self) -> Render:
        return Render(lookups=tuple(sorted(self.session.lookups)), listed=self.session.listed)

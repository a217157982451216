"""One release's render, from Helm's inputs to the model."""

import time
from contextlib import suppress
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from bot.confined import Stopwatch
from bot.render.apiserver import serving
from bot.render.bundle import BrokenChartError, Bundle
from bot.render.cache import Cache, digest
from bot.render.failures import UNPARSED, explain
from bot.render.helm import Helm, Outcome
from bot.render.manifests import manifests
from bot.render.parcel import Parcel
from bot.render.session import Session
from bot.render.steady import SteadyTexts
from bot.render.traits import Traits
from rules.model.release import ReleaseKey, Render
from rules.model.secrets import without_values

# 26 hours apart, so that a date read from the clock differs between two samples.
_ZONES = ("Etc/GMT+12", "Etc/GMT-14")


class Job(Struct, frozen=True, dict=True):
    # Names the files that the chart can notice.
    content: str
    traits: Traits
    release: ReleaseKey
    values: bytes
    session: Session
    is_upgrade: bool = False

    @cached_property
    def key(self) -> str:
        """All that the output depends on, but for the answers to its lookups."""
        session = self.session
        return digest(
            self.content, self.release, self.values, session.version, session.capabilities, self.is_upgrade
        )

    def answered_key(self, paths: tuple[str, ...]) -> str:
        return digest(self.key, [(path, self.session.gist(path)) for path in paths])

    def run(self, helm: Helm, bundle: Bundle, cache: Cache, watch: Stopwatch) -> Render:
        whole = bundle.parcel(self.traits.file_reads)
        if not self.traits.calls_files and whole.abridged is not whole:
            # A failure is explained by the chart as it is written.
            with suppress(BrokenChartError):
                if not (render := self._render(helm, bundle, whole.abridged, cache, watch)).failure:
                    return render
        return self._render(helm, bundle, whole, cache, watch)

    def _render(self, helm: Helm, bundle: Bundle, parcel: Parcel, cache: Cache, watch: Stopwatch) -> Render:
        first = self._sample(helm, parcel, watch, 0)
        if first.error and UNPARSED.match(first.error):
            first = first._replace(printed=self._sample(helm, parcel, watch, 0, "--debug").printed)
        asked = Render(lookups=tuple(sorted(self.session.lookups)), listed=self.session.listed)
        if first.error:
            failure = explain(first.error, first.printed, bundle, watch)
            reason = without_values(failure.reason, self.session.secrets())
            return replace(asked, failure=replace(failure, reason=reason))
        samples, steady = [first.files], SteadyTexts(cache, self.release)
        # Where there are few outcomes, a text can come up again by chance. Anybody can write today's date.
        guessable = self.traits.samples > 2 or self.traits.reads_clock
        if guessable or (self.traits.samples == 2 and not steady.cover(first.files)):
            if self.traits.reads_seconds:
                time.sleep(1 - time.time() % 1)
            samples += [self._again(helm, parcel, watch, n) for n in range(1, self.traits.samples)]
            steady.learn(samples)
        return replace(
            asked,
            objects=tuple(
                manifests(
                    samples, bundle, self.release.namespace, cache, watch, unsorted=self.traits.unsorted
                )
            ),
            unmet_capabilities=tuple(sorted(self.traits.capabilities - set(self.session.capabilities))),
            omissions=tuple(
                f"values were not validated, because a schema refers to {reference}"
                for reference in sorted(self.traits.outside_references)[:1]
            ),
        )

    def _again(self, helm: Helm, parcel: Parcel, watch: Stopwatch, number: int) -> dict[str, bytes]:
        outcome = self._sample(helm, parcel.without_keys, watch, number)
        # The chart takes a key apart, or signs with it.
        if outcome.error and parcel.without_keys is not parcel:
            outcome = self._sample(helm, parcel, watch, number)
        return outcome.files

    def _sample(self, helm: Helm, parcel: Parcel, watch: Stopwatch, number: int, *extra: str) -> Outcome:
        options = [*extra, f"--dry-run={'server' if self.traits.needs_api_server else 'client'}"]
        # A later sample has the values that the first has validated.
        options += ["--skip-schema-validation"] if self.traits.outside_references or number else []
        options += ["--is-upgrade"] if self.is_upgrade else []
        # Helm 4 takes these from flags only where it has no cluster to ask.
        options += [f"--kube-version={self.session.version}"]
        options += [f"--api-versions={name}" for name in self.session.capabilities]
        with serving(self.session) as cluster:
            zone = _ZONES[number % 2]
            outcome = helm.template(self.release, parcel.archive, self.values, cluster, options, zone, watch)
        return outcome._replace(files=parcel.restored(outcome.files))

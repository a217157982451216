"""Runs Helm on one input as often as it takes to see which fields vary."""

import time
from concurrent.futures import ThreadPoolExecutor

from msgspec import Struct
from msgspec.structs import replace

from bot.confined import Stopwatch
from bot.render.apiserver import serving
from bot.render.failures import UNPARSED
from bot.render.helm import Helm, Outcome
from bot.render.parcel import Parcel
from bot.render.session import Session
from bot.render.steady import Sample, SteadyTexts
from bot.render.traits import Traits
from rules.model.release import ReleaseKey

# 26 hours apart, so that a date read from the clock differs between two samples.
_ZONES = ("Etc/GMT+12", "Etc/GMT-14")


class Sampler(Struct, frozen=True):
    helm: Helm
    parcel: Parcel
    traits: Traits
    release: ReleaseKey
    values: bytes
    # It notes the lookups of the first sample only.
    session: Session
    is_upgrade: bool

    def samples(self, steady: SteadyTexts, watch: Stopwatch) -> tuple[Outcome, list[Sample]]:
        """The first run, and what the later ones printed."""
        traits = self.traits
        with ThreadPoolExecutor(1) as pool:
            # Where the last render needed a second sample, that runs beside the first.
            beside = traits.samples == 2 and not traits.reads_seconds and steady.varied
            second = pool.submit(self._second) if beside else None
            first = self._run(watch)
        # Where there are few outcomes, a text can come up again by chance. Anybody can write today's date.
        guessable = traits.samples > 2 or traits.reads_clock
        if second:
            sample, seconds = second.result()
            watch.check(seconds)
            later = [sample]
        elif not first.error and (guessable or (traits.samples == 2 and not steady.cover(first.files))):
            if traits.reads_seconds:
                time.sleep(1 - time.time() % 1)
            later = [self._again(watch, number) for number in range(1, traits.samples)]
        else:
            later = []
        if first.error and UNPARSED.match(first.error):
            first = first._replace(printed=self._run(watch, 0, "--debug").printed)
        elif later and not first.error:
            steady.learn([first.files, *later])
        return first, later

    def _second(self) -> tuple[Sample, float]:
        """With the time that it took, since a stopwatch belongs to one thread."""
        watch = Stopwatch()
        return self._again(watch, 1), watch.seconds

    def _again(self, watch: Stopwatch, number: int) -> Sample:
        real = replace(self, session=self.session.fresh())
        outcome = replace(real, parcel=self.parcel.without_hashes)._run(watch, number)
        # The chart takes a hash apart.
        if outcome.error and self.parcel.without_hashes is not self.parcel:
            outcome = real._run(watch, number)
        return outcome.files

    def _run(self, watch: Stopwatch, number: int = 0, *extra: str) -> Outcome:
        options = [*extra, f"--dry-run={'server' if self.traits.needs_api_server else 'client'}"]
        # A later sample has the values that the first validates.
        options += ["--skip-schema-validation"] if self.traits.outside_references or number else []
        options += ["--is-upgrade"] if self.is_upgrade else []
        # Helm 4 takes these from flags only where it has no cluster to ask.
        options += [f"--kube-version={self.session.version}"]
        options += [f"--api-versions={name}" for name in self.session.capabilities]
        archive, zone = self.parcel.archive, _ZONES[number % 2]
        with serving(self.session) as cluster:
            outcome = self.helm.template(self.release, archive, self.values, cluster, options, zone, watch)
        return outcome._replace(files=self.parcel.restored(outcome.files))

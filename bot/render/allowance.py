"""What all the charts of one commit may take together."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from threading import Lock

from bot.confined import Stopwatch
from bot.errors import LimitError
from rules.model.location import Location
from rules.model.release import Cause, Chart, Failure, Render

# One endless library would otherwise cost the time limit once for every chart that uses it.
MOST_LIMITS_HIT = 2
# So would a library that stays just within it. What charts take beyond SLOW_SECONDS each is added up.
SLOW_SECONDS = 3
MOST_SLOW_SECONDS = 30
# Of all the distinct renders, which options multiply.
MOST_OUTPUT_MEGABYTES = 512


class Allowance:
    def __init__(self) -> None:
        self.limits_hit = 0
        self._slow_seconds = 0.0
        self._counting = Lock()
        self._renders: set[Render] = set()
        self._output_bytes = 0

    def count(self, renders: Iterable[Render]) -> None:
        """Raises LimitError."""
        with self._counting:
            new = set(renders) - self._renders
            self._renders |= new
            self._output_bytes += sum(each.size for each in new)
        if self._output_bytes > MOST_OUTPUT_MEGABYTES * 2**20:
            raise LimitError(
                f"This commit's releases and their options render over {MOST_OUTPUT_MEGABYTES} MB. "
                "A lower options.budget tries fewer."
            )

    @contextmanager
    def timed(self) -> Iterator[Stopwatch]:
        """For the work on one chart."""
        watch = Stopwatch()
        try:
            yield watch
            if watch.seconds > SLOW_SECONDS:
                self._slow_seconds += watch.seconds - SLOW_SECONDS
                if self._slow_seconds > MOST_SLOW_SECONDS:
                    raise LimitError(
                        f"it and other slow charts took over {MOST_SLOW_SECONDS} s of processor time"
                    )
        except LimitError:
            self.limits_hit += 1
            raise

    def skipped(self, chart: Chart) -> Failure | None:
        if self.limits_hit < MOST_LIMITS_HIT:
            return None
        reason = "it was skipped, after other charts hit a limit"
        return Failure(Cause.UNAVAILABLE, reason, Location(f"{chart.path}/Chart.yaml"))

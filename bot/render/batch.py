"""Renders the charts that only print their own files in one run of Helm, as the subcharts of an empty one.

Helm takes longer to start than to render such a chart, and a platform has dozens.
"""

import re
from collections import deque
from collections.abc import Callable
from threading import Lock, Semaphore

from bot.confined import Stopwatch
from bot.errors import LimitError
from bot.render.actions import STRING, actions, has_helpers
from bot.render.allowance import SLOW_SECONDS
from bot.render.apiserver import serving
from bot.render.bundle import Bundle
from bot.render.file_reads import is_template
from bot.render.helm import Helm
from bot.render.job import Job
from bot.render.parcel import Parcel
from bot.render.steady import Sample
from bot.yaml11 import documents
from rules.model.manifest import text
from rules.model.release import ReleaseKey

_MOST_CHARTS = 50
_LARGEST_CHART = 2_000_000
# Helm takes it for a chart and for a release.
_PLAIN_NAME = re.compile(r"(?!global$)[a-z](?:[-a-z0-9]{0,51}[a-z0-9])?")
_CONSTANT_ACTION = re.compile(
    rf"(?:{STRING}|\$?\.Files\.(?:Get|Glob)\b|\$\w++|(?:range|end|quote|b64enc|n?indent)\b|[\s\d,:=|-])*+"
)
# Helm heeds other keys and these files in a root chart otherwise than in a subchart.
_PLAIN_KEYS = {"apiVersion", "name", "version", "appVersion", "description", "icon", "type"}
_SPECIAL_FILES = "charts/", "values.schema.json", "requirements.", "Chart.lock"
_PARENT = b"apiVersion: v2\nname: batch\nversion: 0.0.0\n"
_RELEASE = ReleaseKey("batch", "batch")
_OPTIONS = ("--dry-run=client",)
_SUBCHARTS = "batch/charts/"


def is_constant(bundle: Bundle) -> bool:
    """Whether it prints the same for any release, values and cluster, and as a subchart."""
    templates = (file.data for name, file in bundle.files.items() if is_template(name))
    return (
        bundle.size <= _LARGEST_CHART
        and not any(name.startswith(_SPECIAL_FILES) or name.endswith(".prov") for name in bundle.files)
        and all(map(_is_constant_template, templates))
        and _has_plain_metadata(bundle)
    )


def _is_constant_template(template: bytes) -> bool:
    # The first is a second guard: a helper can take the place of another chart's template.
    return not has_helpers(template) and all(map(_CONSTANT_ACTION.fullmatch, actions(template)))


def _has_plain_metadata(bundle: Bundle) -> bool:
    """Helm must read the same name as is read here, or it would mix two charts' output."""
    metadata, file = bundle.metadata(""), bundle.files.get("Chart.yaml")
    return (
        file is not None
        and metadata.keys() <= _PLAIN_KEYS
        and (metadata.get("apiVersion"), metadata.get("type", "application")) == ("v2", "application")
        and _PLAIN_NAME.fullmatch(text(metadata, "name")) is not None
        and b"<<" not in file.data
        and [*documents(file.data)] == [(metadata, ())]
    )


class Batcher:
    """A batch is all that has been enlisted by the time a slot is free. Thread-safe."""

    def __init__(self, helm: Helm, slots: Semaphore) -> None:
        self._helm, self._slots = helm, slots
        self._enlisted: set[str] = set()
        self._waiting: deque[tuple[Job, Callable[[], Bundle]]] = deque()
        self._outputs: dict[str, Sample | None] = {}
        self._running = Lock()
        # Then no more are made, since only a chart that runs by itself can be held to the limits.
        self._has_been_slow = False

    def enlist(self, job: Job, bundle: Callable[[], Bundle]) -> None:
        """Its chart must be constant."""
        if job.key not in self._enlisted and _PLAIN_NAME.fullmatch(job.release.name):
            self._waiting.append((job, bundle))
            self._enlisted.add(job.key)

    def output(self, job: Job) -> Sample | None:
        """None if it has to be rendered by itself, which is also how any failure is explained."""
        if job.key not in self._enlisted:
            return None
        with self._running:
            while job.key not in self._outputs:
                with self._slots:
                    self._run()
            output, self._outputs[job.key] = self._outputs[job.key], None
        return output

    def _run(self) -> None:
        taken = [self._waiting.popleft() for _ in range(min(len(self._waiting), _MOST_CHARTS))]
        self._outputs |= {job.key: None for job, _ in taken}
        if len(taken) == 1 or self._has_been_slow:
            return
        loaded = [(job, load()) for job, load in taken]
        # Of two charts with one name, the first is left to be rendered by itself.
        members = {text(bundle.metadata(""), "name"): (job, bundle) for job, bundle in loaded}
        files = {"Chart.yaml": _PARENT}
        for name, (job, bundle) in members.items():
            files |= {f"charts/{name}/{path}": data for path, data in job.quick_parcel(bundle).files.items()}
        if printed := self._printed(Parcel(files).archive):
            self._outputs |= {job.key: _printed_by(name, printed) for name, (job, _) in members.items()}

    def _printed(self, archive: bytes) -> Sample:
        """Empty if any of the charts fails."""
        watch = Stopwatch()
        try:
            with serving(None) as cluster:
                outcome = self._helm.template(_RELEASE, archive, b"{}", cluster, _OPTIONS, "UTC", watch)
        except LimitError:
            self._has_been_slow = True
            return {}
        self._has_been_slow = watch.seconds > SLOW_SECONDS
        return outcome.files


def _printed_by(name: str, files: Sample) -> Sample:
    """With the paths that it would have as a root chart."""
    heading = b"---\n# Source: "
    return {
        path.removeprefix(_SUBCHARTS): data.replace(heading + _SUBCHARTS.encode(), heading)
        for path, data in files.items()
        if path.startswith(f"{_SUBCHARTS}{name}/")
    }

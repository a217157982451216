"""The pods that a release has the scheduler place."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from msgspec import Struct

from rules.model.derived import kept
from rules.model.hooks import is_test
from rules.model.location import Location, dotted
from rules.model.manifest import Manifest
from rules.model.pods import Pod, is_idle, may_have_pods, pods
from rules.model.preset import Preset
from rules.model.release import Release, Render, Role
from rules.scheduling.matcher import Placement
from rules.scheduling.nodes import nodes
from rules.vendored import is_vendored
from rules.words import quote


class Workload(Struct, frozen=True, eq=False, dict=True):
    release: Release
    manifest: Manifest
    pod: Pod

    @cached_property
    def placement(self) -> Placement:
        return Placement.of(self.pod.spec, daemon=self.is_daemon)

    @property
    def is_daemon(self) -> bool:
        return self.pod.built_in and self.manifest.kind == "DaemonSet"

    @property
    def on_host_network(self) -> bool:
        return self.pod.spec.get("hostNetwork") is True

    @property
    def key(self) -> tuple[object, ...]:
        return (self.release.key, str(self))

    @property
    def subject(self) -> str:
        """Starts a sentence."""
        return f"{quote(self)} in release {quote(self.release)}"

    @property
    def selector_field(self) -> str:
        return "affinity" if self.placement.terms else "nodeSelector"

    def at(self, field: str) -> Location:
        """Where to edit a field of the pod: the values that wrap a vendored chart, or else the template."""
        chart, template = self.release.chart, self.manifest.template
        if chart and is_vendored(template, self.release):
            subchart = template.removeprefix(f"{chart.path}/charts/").partition("/")[0]
            return Location(chart.defaults[0], (subchart,))
        return self.manifest.at(*self.pod.pointer, field)

    def __str__(self) -> str:
        return str(self.manifest) if self.pod.built_in else f"{self.manifest} ({dotted(self.pod.pointer)})"


def workloads(release: Release, manifests: Iterable[Manifest]) -> Iterator[Workload]:
    """Without chart tests, what is scaled to zero or suspended, and pods that name their own node."""
    return (Workload(release, manifest, pod) for manifest in manifests for pod in _scheduled(manifest))


@kept
def at_risk(preset: Preset) -> list[Workload]:
    """The workloads that may fit nowhere. Where a pool has no taints, only those that choose their nodes."""
    if not (pools := nodes(preset)):
        return []
    all_tainted = all(node.taints for node in pools)
    return [
        workload
        for release in preset.judged
        if not release.remote and release.role is not Role.SPARE
        for workload in workloads(release, release.objects if all_tainted else _choosy(release.render))
    ]


@kept
def _choosy(render: Render) -> list[Manifest]:
    # `nodeSelectorTerms` starts the same way.
    return [each for each in render.objects if may_have_pods(each) and b'"nodeSelector' in each.json]


@kept
def _scheduled(manifest: Manifest) -> list[Pod]:
    found = () if is_test(manifest) else pods(manifest)
    return [pod for pod in found if not is_idle(manifest) and not pod.spec.get("nodeName")]

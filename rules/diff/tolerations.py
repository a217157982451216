"""Workloads that tolerate other taints than before."""

from collections.abc import Iterator

from rules.diff.pairs import PresetPair, changed_objects
from rules.model.location import dotted
from rules.model.manifest import Manifest
from rules.model.pods import pods
from rules.model.tolerations import describe, tolerations
from rules.report import TolerationChange


def changed_tolerations(pair: PresetPair) -> Iterator[TolerationChange]:
    for key, old, new in pair.changed:
        for was, now in changed_objects(old, new):
            before, after = _by_workload(was), _by_workload(now)
            for workload in {**before, **after}:
                if before.get(workload, ()) != after.get(workload, ()):
                    yield TolerationChange(
                        str(key),
                        workload,
                        before.get(workload, ()) if was else None,
                        after.get(workload, ()) if now else None,
                    )


def _by_workload(manifest: Manifest | None) -> dict[str, tuple[str, ...]]:
    return {
        str(manifest) if pod.built_in else f"{manifest} ({dotted(pod.pointer)})": describe(
            tolerations(pod.spec)
        )
        for pod in (pods(manifest) if manifest else ())
    }

"""The pods that an object asks for."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from rules.model.location import Pointer
from rules.model.manifest import Manifest

_TEMPLATE: Pointer = ("spec", "template", "spec")
BUILT_IN_WORKLOADS: dict[tuple[str, str], Pointer] = {
    ("", "Pod"): ("spec",),
    ("", "ReplicationController"): _TEMPLATE,
    ("apps", "DaemonSet"): _TEMPLATE,
    ("apps", "Deployment"): _TEMPLATE,
    ("apps", "ReplicaSet"): _TEMPLATE,
    ("apps", "StatefulSet"): _TEMPLATE,
    ("batch", "Job"): _TEMPLATE,
    ("batch", "CronJob"): ("spec", "jobTemplate", *_TEMPLATE),
}
_POD_FIELDS = ("tolerations", "nodeSelector", "affinity", "containers")
# These only describe pods, or pass values on to a release that is rendered itself.
_NO_PODS = ("CustomResourceDefinition", "HelmRelease", "Package", "RuntimeClass")


class Pod(NamedTuple):
    pointer: Pointer
    spec: dict[str, Any]
    # False inside a custom resource, whose controller may add to what is written.
    built_in: bool


def pods(manifest: Manifest) -> Iterator[Pod]:
    if pointer := BUILT_IN_WORKLOADS.get((manifest.group, manifest.kind)):
        if isinstance(spec := manifest.get(*pointer), dict):
            yield Pod(pointer, spec, built_in=True)
    elif "." in manifest.group and manifest.kind not in _NO_PODS:
        yield from _embedded(manifest.get("spec"), ("spec",))


def _embedded(value: Any, pointer: Pointer) -> Iterator[Pod]:
    if isinstance(value, dict):
        if any(value.get(name) for name in _POD_FIELDS):
            yield Pod(pointer, value, built_in=False)
        for key, item in value.items():
            if key not in _POD_FIELDS:
                yield from _embedded(item, (*pointer, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _embedded(item, (*pointer, index))

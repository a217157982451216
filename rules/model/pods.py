"""The pods that an object asks for."""

import re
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
_POD_KEY = re.compile("|".join(f'"{name}"' for name in _POD_FIELDS).encode())


class Pod(NamedTuple):
    pointer: Pointer
    spec: dict[str, Any]
    # False inside a custom resource, whose controller may add to what is written.
    built_in: bool


def pods(manifest: Manifest) -> Iterator[Pod]:
    if pointer := BUILT_IN_WORKLOADS.get((manifest.group, manifest.kind)):
        if isinstance(spec := manifest.get(*pointer), dict):
            yield Pod(pointer, spec, built_in=True)
    elif may_have_pods(manifest) and _POD_KEY.search(manifest.json):
        yield from _embedded(manifest.get("spec"), ("spec",))


def may_have_pods(manifest: Manifest) -> bool:
    """Tells by the type alone, without decoding the object."""
    group = manifest.group
    return (group, manifest.kind) in BUILT_IN_WORKLOADS or ("." in group and manifest.kind not in _NO_PODS)


def is_idle(manifest: Manifest) -> bool:
    return manifest.get("spec", "replicas") == 0 or manifest.get("spec", "suspend") is True


def is_awaited(manifest: Manifest) -> bool:
    """Whether Helm waits for its pods once it has applied it."""
    if (manifest.group, manifest.kind) not in BUILT_IN_WORKLOADS or is_idle(manifest):
        return False
    return manifest.kind in ("Job", "Pod") if manifest.hooks else manifest.kind != "CronJob"


def _is_pod_field(value: Any) -> bool:
    # A `nodeSelector` that is a label selector picks the nodes of a policy. A pod's is a plain mapping.
    return bool(value) and not (
        isinstance(value, dict) and value.keys() & {"matchLabels", "matchExpressions"}
    )


def _embedded(value: Any, pointer: Pointer) -> Iterator[Pod]:
    if isinstance(value, dict):
        if any(_is_pod_field(value.get(name)) for name in _POD_FIELDS):
            yield Pod(pointer, value, built_in=False)
        for key, item in value.items():
            if key not in _POD_FIELDS:
                yield from _embedded(item, (*pointer, key))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _embedded(item, (*pointer, index))

"""The Secrets and ConfigMaps that a pod cannot start without."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from rules.model.manifest import Manifest, dig, mappings, text

# Where each source of a volume or of the environment names its object.
_SOURCES = {
    "secret": "Secret",
    "secretRef": "Secret",
    "secretKeyRef": "Secret",
    "configMap": "ConfigMap",
    "configMapRef": "ConfigMap",
    "configMapKeyRef": "ConfigMap",
}


class Mount(NamedTuple):
    kind: str
    name: str


def may_mount(workload: Manifest) -> bool:
    """Told without decoding it."""
    return b'"secret' in workload.json or b'"configMap' in workload.json


def mounts(pod_spec: dict[str, Any]) -> Iterator[Mount]:
    for holder in _holders(pod_spec):
        for field in filter(_SOURCES.__contains__, holder if isinstance(holder, dict) else ()):
            name = text(holder, field, "secretName") or text(holder, field, "name")
            if name and not dig(holder, field, "optional"):
                yield Mount(_SOURCES[field], name)


def _holders(pod_spec: dict[str, Any]) -> Iterator[Any]:
    for _, volume in mappings(pod_spec, "volumes"):
        yield volume
        yield from (source for _, source in mappings(volume, "projected", "sources"))
    for field in "initContainers", "containers":
        for _, container in mappings(pod_spec, field):
            yield from (source for _, source in mappings(container, "envFrom"))
            yield from (
                variable["valueFrom"] for _, variable in mappings(container, "env") if "valueFrom" in variable
            )

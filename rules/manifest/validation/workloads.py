"""The parts of a workload that must agree with each other."""

from collections.abc import Iterator

from rules.manifest.validation.fault import Fault, Flaw
from rules.manifest.validation.metadata import label_faults
from rules.model.fields import mapping
from rules.model.manifest import Manifest, dig, mappings, text
from rules.model.pods import BUILT_IN_WORKLOADS, Pod, pods


def workload_faults(manifest: Manifest) -> Iterator[Fault]:
    for pod in pods(manifest) if (manifest.group, manifest.kind) in BUILT_IN_WORKLOADS else ():
        metadata = (*pod.pointer[:-1], "metadata")
        yield from label_faults(manifest.get(*metadata), metadata)
        # The server does not check the mounts of a StatefulSet, whose claims add volumes.
        yield from _mount_faults(pod) if manifest.kind != "StatefulSet" else ()
        selector = mapping(manifest.body, "spec", "selector", "matchLabels")
        for key, value in selector.items() if manifest.group == "apps" else ():
            if (value or "") != text(manifest.body, *metadata, "labels", key):
                yield Fault(
                    Flaw.VALUE, ("spec", "selector", "matchLabels", key), "must match the pod's labels"
                )
        if manifest.group == "batch" and pod.spec.get("restartPolicy") not in ("Never", "OnFailure"):
            yield Fault(Flaw.VALUE, (*pod.pointer, "restartPolicy"), "must be `Never` or `OnFailure`")


def _mount_faults(pod: Pod) -> Iterator[Fault]:
    volumes = [volume.get("name") for _, volume in mappings(pod.spec, "volumes")]
    for field in ("initContainers", "containers"):
        for index, container in mappings(pod.spec, field):
            for position, mount in mappings(container, "volumeMounts"):
                if dig(mount, "name") not in volumes:
                    pointer = (*pod.pointer, field, index, "volumeMounts", position, "name")
                    yield Fault(Flaw.VALUE, pointer, "must name one of the pod's volumes")

"""The updates that the API server refuses. Each row is tested against a real one."""

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any, NamedTuple

from rules.model.kinds import CRD
from rules.model.location import Pointer
from rules.model.manifest import dig, mappings, text
from rules.model.secrets import encoded_data

Body = dict[str, Any]
_QUANTITY = re.compile(r"(\d{1,20}(?:\.\d{0,20})?)(m|[kMGTPE]|[KMGTPE]i)?")
# What the API server fills in, in pod and claim templates. Writing one out changes nothing.
_DEFAULTS = {
    "dnsPolicy": "ClusterFirst",
    "protocol": "TCP",
    "schedulerName": "default-scheduler",
    "terminationGracePeriodSeconds": 30,
    "terminationMessagePath": "/dev/termination-log",
    "terminationMessagePolicy": "File",
    "volumeMode": "Filesystem",
    "defaultMode": 0o644,
    "hostNetwork": False,
    "readOnly": False,
    "value": "",
}


def _quantity(value: Any) -> Any:
    if not (found := _QUANTITY.fullmatch(str(value))):
        return value
    unit = found[2] or ""
    power = {"": 0, "m": -1}.get(unit, "KMGTPE".find(unit[:1].upper()) + 1)
    return Decimal(found[1]) * Decimal(1024 if unit.endswith("i") else 1000) ** power


def _stored(value: Any, key: str = "") -> Any:
    """The value without what makes no difference once it is stored: empty parts, defaults and units."""
    if isinstance(value, list):
        return [_stored(item) for item in value] or None
    if not isinstance(value, dict):
        return value
    if key in ("requests", "limits"):
        return {name: _quantity(item) for name, item in value.items()} or None
    defaults = {} if key in ("labels", "annotations", "matchLabels", "parameters", "data") else _DEFAULTS
    if image := text(value, "image"):
        name = image.rpartition("/")[2]
        floating = name.partition("@")[0].endswith(":latest") or ":" not in name
        defaults = {**defaults, "imagePullPolicy": "Always" if floating else "IfNotPresent"}
    items = {name: _stored(item, name) for name, item in value.items()}
    return {name: item for name, item in items.items() if item not in (None, defaults.get(name))} or None


def _claims(templates: Any) -> Any:
    return [_stored({key: each.get(key) for key in ("metadata", "spec")}) for _, each in mappings(templates)]


class Fixed(NamedTuple):
    path: str
    default: Any = None
    # Whether the field is fixed, given the old object and the new one.
    when: Callable[[Body, Body], object] = lambda old, new: True
    refuses: Callable[[Any, Any], bool] = lambda old, new: bool(old != new)

    @property
    def pointer(self) -> Pointer:
        return tuple(self.path.split("."))

    def value(self, body: Body) -> Any:
        found = _stored(dig(body, *self.pointer), self.path.rpartition(".")[2])
        return self.default if found in (None, "") and self.default is not None else found


def _both(path: str, *values: object) -> Callable[[Body, Body], bool]:
    return lambda *bodies: all(dig(body, *path.split(".")) in values for body in bodies)


def _sealed(old: Body, _: Body) -> bool:
    return old.get("immutable") is True


def _gains_empty_parameters(old: Body, new: Body) -> bool:
    """Here alone, the server tells an empty mapping from none."""
    return (old.get("parameters"), new.get("parameters")) == (None, {})


def _once_set(old: Any, new: Any) -> bool:
    return old is not None and old != new


def _if_given(old: Any, new: Any) -> bool:
    """The server keeps the value that it has where the new object names none."""
    return bool(new) and old != new


def _shrinks(old: Any, new: Any) -> bool:
    old, new = _quantity(old), _quantity(new)
    return isinstance(old, Decimal) and isinstance(new, Decimal) and new < old


_SELECTOR = Fixed("spec.selector")
_ROLE = (Fixed("roleRef.kind"), Fixed("roleRef.name"))
_BALANCED = _both("spec.type", "LoadBalancer")
FIXED: dict[tuple[str, str], tuple[Fixed, ...]] = {
    ("apps", "DaemonSet"): (_SELECTOR,),
    ("apps", "Deployment"): (_SELECTOR,),
    ("apps", "ReplicaSet"): (_SELECTOR,),
    ("apps", "StatefulSet"): (
        _SELECTOR,
        Fixed("spec.serviceName", ""),
        Fixed("spec.podManagementPolicy", "OrderedReady"),
        Fixed("spec.volumeClaimTemplates", refuses=lambda old, new: _claims(old) != _claims(new)),
    ),
    ("batch", "Job"): (
        Fixed("spec.template"),
        Fixed("spec.completionMode", "NonIndexed"),
        Fixed("spec.completions", 1, when=_both("spec.completionMode", None, "NonIndexed")),
        Fixed("spec.podFailurePolicy"),
    ),
    ("rbac.authorization.k8s.io", "RoleBinding"): _ROLE,
    ("rbac.authorization.k8s.io", "ClusterRoleBinding"): _ROLE,
    ("storage.k8s.io", "StorageClass"): (
        Fixed("provisioner"),
        Fixed("parameters"),
        Fixed("parameters", when=_gains_empty_parameters, refuses=lambda old, new: True),
        Fixed("reclaimPolicy", "Delete"),
        Fixed("volumeBindingMode", "Immediate"),
    ),
    ("storage.k8s.io", "CSIDriver"): (
        Fixed("spec.attachRequired", default=True),
        Fixed("spec.volumeLifecycleModes", ["Persistent"]),
    ),
    ("", "PersistentVolumeClaim"): (
        _SELECTOR,
        Fixed("spec.accessModes"),
        Fixed("spec.volumeMode", "Filesystem"),
        Fixed("spec.storageClassName", refuses=_once_set),
        Fixed("spec.volumeName", refuses=_once_set),
        Fixed("spec.dataSource.name"),
        Fixed("spec.resources.requests.storage", refuses=_shrinks),
    ),
    ("", "Service"): (
        Fixed(
            "spec.clusterIP",
            when=_both("spec.type", None, "ClusterIP", "NodePort", "LoadBalancer"),
            refuses=_if_given,
        ),
        Fixed("spec.loadBalancerClass", when=_BALANCED),
        Fixed(
            "spec.healthCheckNodePort",
            when=lambda *both: _BALANCED(*both) and _both("spec.externalTrafficPolicy", "Local")(*both),
            refuses=_if_given,
        ),
    ),
    ("", "Secret"): (Fixed("type", "Opaque"), Fixed("immutable", when=_sealed), Fixed("data", when=_sealed)),
    ("", "ConfigMap"): tuple(Fixed(path, when=_sealed) for path in ("immutable", "data", "binaryData")),
    CRD: (Fixed("spec.scope"), Fixed("spec.names.kind")),
    ("networking.k8s.io", "IngressClass"): (Fixed("spec.controller"),),
    ("node.k8s.io", "RuntimeClass"): (Fixed("handler"),),
    ("scheduling.k8s.io", "PriorityClass"): (
        Fixed("value", 0),
        Fixed("preemptionPolicy", "PreemptLowerPriority"),
    ),
}


def refused_fields(group: str, kind: str, old: Body, new: Body) -> Iterator[Pointer]:
    if (group, kind) == ("", "Secret"):
        old, new = ({**body, "data": encoded_data(body)} for body in (old, new))
    for row in FIXED.get((group, kind), ()):
        if row.when(old, new) and row.refuses(row.value(old), row.value(new)):
            yield row.pointer


def stuck_strategy(group: str, kind: str, old: Body, new: Body) -> Pointer | None:
    """Server-side apply leaves a defaulted `rollingUpdate` in place, which the new strategy forbids."""
    if (group, kind) == ("apps", "Deployment"):
        field, forbids = "strategy", "Recreate"
        defaulted = dig(old, "spec", field, "type") != forbids
    elif (group, kind) == ("apps", "StatefulSet"):
        field, forbids = "updateStrategy", "OnDelete"
        defaulted = not dig(old, "spec", field, "type")
    else:
        return None
    # A block that the old object wrote is Helm's own, and goes when the new one leaves it out.
    stays = defaulted and dig(old, "spec", field, "rollingUpdate") is None
    return ("spec", field, "type") if stays and dig(new, "spec", field, "type") == forbids else None


def frozen_fields(schema: Any, old: Any, new: Any, pointer: Pointer = ()) -> Iterator[Pointer]:
    """The changed fields of a custom resource that its schema holds to `self == oldSelf`."""
    old, new = (dig(schema, "default") if each is None else each for each in (old, new))
    # Such a rule is evaluated only where both objects have the field.
    if old is None or new is None or old == new:
        return
    rules = {"".join(text(each, "rule").split()) for _, each in mappings(schema, "x-kubernetes-validations")}
    if rules & {"self==oldSelf", "oldSelf==self"} and _defaulted(schema, old) != _defaulted(schema, new):
        yield pointer
    elif isinstance(old, dict) and isinstance(new, dict):
        for key in sorted(old.keys() | new.keys()):
            inner = dig(schema, "properties", key) or dig(schema, "additionalProperties")
            yield from frozen_fields(inner, old.get(key), new.get(key), (*pointer, key))
    elif isinstance(keys := dig(schema, "x-kubernetes-list-map-keys"), list):
        for index, item in mappings(new):
            for _, was in mappings(old):
                if all(dig(was, key) == dig(item, key) for key in keys):
                    yield from frozen_fields(dig(schema, "items"), was, item, (*pointer, index))


def _defaulted(schema: Any, value: Any) -> Any:
    value = dig(schema, "default") if value is None else value
    if isinstance(value, list):
        items = [_defaulted(dig(schema, "items"), item) for item in value]
        return sorted(items, key=repr) if dig(schema, "x-kubernetes-list-type") in ("set", "map") else items
    if isinstance(value, dict) and isinstance(known := dig(schema, "properties"), dict):
        return {key: _defaulted(known.get(key), value.get(key)) for key in sorted({*known, *value})}
    return value

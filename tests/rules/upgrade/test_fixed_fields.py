"""Applies an object to a real API server, applies a changed one, and compares the answer with the table."""

import time
from copy import deepcopy
from itertools import count

import pytest

from rules.upgrade.fixed_fields import FIXED, frozen_fields, refused_fields, stuck_strategy

NUMBERS = count()
GONE = object()
LABELS = {"app": "a", "tier": "b"}
CONTAINER = {"name": "main", "image": "acme/main:1"}
POD = {"metadata": {"labels": LABELS}, "spec": {"containers": [CONTAINER]}}
WORKLOAD = {"spec": {"selector": {"matchLabels": {"app": "a"}}, "template": POD}}
CLAIM = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "2Gi"}}}
RBAC = "rbac.authorization.k8s.io"
BINDING = {"roleRef": {"apiGroup": RBAC, "kind": "ClusterRole", "name": "view"}}
ANYTHING = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}


def version(name="v1", storage=True, schema=ANYTHING):
    return {"name": name, "served": True, "storage": storage, "schema": {"openAPIV3Schema": schema}}


def claims(spec=None, **fields):
    return {
        "spec.volumeClaimTemplates": [{"metadata": {"name": "data"}, "spec": CLAIM | (spec or {}), **fields}]
    }


def storage(size):
    return {"resources": {"requests": {"storage": size}}}


# By kind: its API version, an object, and changes. A change is the edits that give the new object, or a
# pair of those that give the old one and those that then give the new one.
SELECTORS = [
    {"spec.selector.matchLabels": LABELS},
    {"spec.selector.matchExpressions": []},
    {"spec.minReadySeconds": 3},
]
RECREATE = {"spec.strategy": {"type": "Recreate"}}
ON_DELETE = {"spec.updateStrategy": {"type": "OnDelete"}}
BALANCER = {"spec.type": "LoadBalancer"}
LOCAL = {**BALANCER, "spec.externalTrafficPolicy": "Local"}
SEALED = {"immutable": True}
FAILURES = {"rules": [{"action": "FailJob", "onExitCodes": {"operator": "In", "values": [1]}}]}
KINDS = {
    "DaemonSet": ("apps/v1", WORKLOAD, [*SELECTORS, ON_DELETE]),
    "ReplicaSet": ("apps/v1", WORKLOAD, SELECTORS),
    "Deployment": (
        "apps/v1",
        WORKLOAD,
        [
            *SELECTORS,
            RECREATE,
            {"spec.strategy": {"type": "Recreate", "rollingUpdate": None}},
            ({"spec.strategy": {"type": "RollingUpdate"}}, RECREATE),
            ({"spec.strategy.rollingUpdate": {"maxSurge": 1, "maxUnavailable": 0}}, RECREATE),
            ({"spec.strategy.rollingUpdate": {"maxSurge": 1}}, RECREATE),
            ({"spec.strategy.rollingUpdate": {}}, RECREATE),
            (RECREATE, {"spec.strategy": GONE}),
        ],
    ),
    "StatefulSet": (
        "apps/v1",
        WORKLOAD,
        [
            *SELECTORS,
            {"spec.serviceName": "other"},
            {"spec.podManagementPolicy": "Parallel"},
            {"spec.podManagementPolicy": "OrderedReady", "spec.revisionHistoryLimit": 3},
            claims(),
            {"spec.volumeClaimTemplates": []},
            (claims(), claims(storage("3Gi"))),
            (claims(), claims(storage("2048Mi"))),
            (claims(), claims({"storageClassName": ""})),
            (claims(), claims({"storageClassName": None, "volumeMode": "Filesystem"})),
            (claims(), claims(apiVersion="v1", kind="PersistentVolumeClaim")),
            (claims(), claims(metadata={"name": "data", "labels": LABELS})),
            (claims(), claims(metadata={"name": "data", "annotations": {}})),
            ON_DELETE,
            ({"spec.updateStrategy.type": "RollingUpdate"}, ON_DELETE),
        ],
    ),
    "Job": (
        "batch/v1",
        {"spec": {"template": {"spec": {"containers": [CONTAINER], "restartPolicy": "Never"}}}},
        [
            {"spec.template.spec.containers": [CONTAINER | {"image": "acme/main:2"}]},
            {
                "spec.template.spec.containers": [
                    CONTAINER | {"imagePullPolicy": "IfNotPresent", "resources": {}}
                ]
            },
            {"spec.template.spec.containers": [CONTAINER | {"imagePullPolicy": "Always"}]},
            {"spec.template.spec.dnsPolicy": "ClusterFirst", "spec.template.spec.tolerations": []},
            {"spec.template.metadata.labels": LABELS},
            {"spec.completions": 2},
            {"spec.completions": 1, "spec.backoffLimit": 2},
            ({"spec.completions": 1}, {"spec.completionMode": "Indexed"}),
            {"spec.podFailurePolicy": FAILURES},
        ],
    ),
    "RoleBinding": (
        f"{RBAC}/v1",
        BINDING,
        [{"roleRef.name": "edit"}, {"roleRef.kind": "Role"}, {"subjects": []}],
    ),
    "ClusterRoleBinding": (f"{RBAC}/v1", BINDING, [{"roleRef.name": "edit"}, {"metadata.labels": LABELS}]),
    "StorageClass": (
        "storage.k8s.io/v1",
        {"provisioner": "acme.example/a"},
        [
            {"provisioner": "acme.example/b"},
            {"parameters": {"copies": "2"}},
            {"reclaimPolicy": "Retain"},
            {"volumeBindingMode": "WaitForFirstConsumer"},
            {"reclaimPolicy": "Delete", "volumeBindingMode": "Immediate"},
            {"parameters": {}},
            {"allowVolumeExpansion": True, "mountOptions": ["ro"]},
        ],
    ),
    "CSIDriver": (
        "storage.k8s.io/v1",
        {"spec": {"requiresRepublish": False}},
        [
            {"spec.attachRequired": False},
            {"spec.volumeLifecycleModes": ["Ephemeral"]},
            {
                "spec.attachRequired": True,
                "spec.volumeLifecycleModes": ["Persistent"],
                "spec.podInfoOnMount": True,
            },
        ],
    ),
    "PersistentVolumeClaim": (
        "v1",
        {"spec": CLAIM | {"storageClassName": "growing"}},
        [
            {"spec.accessModes": ["ReadWriteMany"]},
            {"spec.selector.matchLabels": LABELS},
            {"spec.volumeMode": "Block"},
            {"spec.volumeMode": "Filesystem"},
            {"spec.storageClassName": "other"},
            {"spec.storageClassName": GONE},
            ({"spec.storageClassName": GONE}, {"spec.storageClassName": "other"}),
            {"spec.volumeName": "one"},
            ({"spec.volumeName": "one"}, {"spec.volumeName": "two"}),
            {"spec.dataSource": {"kind": "PersistentVolumeClaim", "name": "source"}},
            {"spec.resources.requests.storage": "2G"},
            {"spec.resources.requests.storage": "3Gi"},
        ],
    ),
    "Service": (
        "v1",
        {"spec": {"ports": [{"port": 80}]}},
        [
            {"spec.clusterIP": "None"},
            {"spec.clusterIP": ""},
            ({"spec.clusterIP": "None"}, {"spec.clusterIP": GONE}),
            ({"spec.clusterIP": "10.96.0.21"}, {"spec.clusterIP": "10.96.0.22"}),
            (
                {"spec.type": "ExternalName", "spec.externalName": "a.example"},
                {"spec.type": GONE, "spec.clusterIP": "None"},
            ),
            {**BALANCER, "spec.loadBalancerClass": "acme.example/a"},
            (BALANCER, {"spec.loadBalancerClass": "acme.example/a"}),
            ({**LOCAL, "spec.healthCheckNodePort": 30001}, {"spec.healthCheckNodePort": 30002}),
            ({**LOCAL, "spec.healthCheckNodePort": 30003}, {"spec.healthCheckNodePort": GONE}),
        ],
    ),
    "Secret": (
        "v1",
        {"data": {"key": "YQ=="}},
        [
            {"type": "acme.example/token"},
            {"type": "Opaque", "data.key": "Yg==", **SEALED},
            (SEALED, {"data.key": "Yg=="}),
            (SEALED, {"stringData.key": "b"}),
            (SEALED, {"data": GONE, "stringData.key": "a"}),
            (SEALED, {"immutable": GONE}),
        ],
    ),
    "ConfigMap": (
        "v1",
        {"data": {"key": "a"}},
        [
            {"data.key": "b"},
            (SEALED, {"data.key": "b"}),
            (SEALED, {"binaryData.other": "Yg=="}),
            (SEALED, {"immutable": False}),
            (SEALED, {"metadata.labels": LABELS}),
        ],
    ),
    "CustomResourceDefinition": (
        "apiextensions.k8s.io/v1",
        {
            "spec": {
                "scope": "Namespaced",
                "names": {"kind": "Gadget", "plural": "gadgets"},
                "versions": [version()],
            }
        },
        [{"spec.scope": "Cluster"}, {"spec.names.kind": "Gizmo"}, {"spec.names.shortNames": ["gg"]}],
    ),
    "IngressClass": (
        "networking.k8s.io/v1",
        {"spec": {"controller": "acme.example/a"}},
        [{"spec.controller": "acme.example/b"}, {"metadata.labels": LABELS}],
    ),
    "RuntimeClass": (
        "node.k8s.io/v1",
        {"handler": "a"},
        [{"handler": "b"}, {"scheduling.nodeSelector": LABELS}],
    ),
    "PriorityClass": (
        "scheduling.k8s.io/v1",
        {"value": 1},
        [
            {"value": 2},
            {"preemptionPolicy": "Never"},
            {"preemptionPolicy": "PreemptLowerPriority", "description": "x"},
        ],
    ),
}


def edited(body, edits):
    body = deepcopy(body)
    for path, value in edits.items():
        *parents, last = path.split(".")
        inner = body
        for key in parents:
            inner = inner.setdefault(key, {})
        if value is GONE:
            del inner[last]
        else:
            inner[last] = deepcopy(value)
    return body


def fresh(kind):
    api_version, fields, _ = KINDS[kind]
    name = f"fixed-{next(NUMBERS)}"
    body = {"apiVersion": api_version, "kind": kind, "metadata": {"name": name}, **fields}
    if kind == "CustomResourceDefinition":
        return edited(body, {"metadata.name": f"gadgets.{name}.example", "spec.group": f"{name}.example"})
    return body


def install(kubernetes, body):
    """Apply it, and do what the controllers of a running cluster would have done."""
    answer = kubernetes.apply(body)
    assert answer.is_success, answer.text
    path, deadline = kubernetes.path(body), time.monotonic() + 30
    if body["kind"] == "PersistentVolumeClaim":
        bound = {"status": {"phase": "Bound", "capacity": body["spec"]["resources"]["requests"]}}
        headers = {"Content-Type": "application/merge-patch+json"}
        kubernetes.http.patch(f"{path}/status", json=bound, headers=headers).raise_for_status()
    while (
        body["kind"] == "CustomResourceDefinition"
        and "InitialNamesAccepted" not in kubernetes.http.get(path).text
    ):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_refused(answer):
    assert answer.status_code in (200, 422), answer.text
    return answer.status_code == 422


def test_every_kind_in_the_table_is_tried():
    assert {(version.rpartition("/")[0], kind) for kind, (version, _, _) in KINDS.items()} == FIXED.keys()


@pytest.mark.parametrize("kind", KINDS)
def test_the_table_agrees_with_the_api_server(kubernetes, kind):
    install(
        kubernetes, edited(fresh("StorageClass"), {"metadata.name": "growing", "allowVolumeExpansion": True})
    )
    group = KINDS[kind][0].rpartition("/")[0]
    verdicts, named, disagreements = set(), set(), []
    for change in KINDS[kind][2]:
        setup, edits = change if isinstance(change, tuple) else ({}, change)
        old = edited(fresh(kind), setup)
        new = edited(old, edits)
        install(kubernetes, old)
        answer = kubernetes.apply(new)
        fields = list(refused_fields(group, kind, old, new))
        if bool(fields or stuck_strategy(group, kind, old, new)) != is_refused(answer):
            disagreements.append((change, answer.json().get("message", "accepted")[:200]))
        verdicts.add(is_refused(answer))
        named.update(fields)
    assert disagreements == []
    assert verdicts == {True, False}
    # A ClusterRoleBinding cannot name a Role in the first place.
    untried = {row.pointer for row in FIXED[group, kind]} - named
    assert untried == ({("roleRef", "kind")} if kind == "ClusterRoleBinding" else set())


def test_forcing_a_replacement_does_not_get_past_a_selector(kubernetes):
    install(kubernetes, old := fresh("Deployment"))
    assert is_refused(kubernetes.http.put(kubernetes.path(old), json=edited(old, SELECTORS[0])))


def test_only_a_stored_version_cannot_be_dropped(kubernetes):
    install(
        kubernetes,
        old := edited(
            fresh("CustomResourceDefinition"), {"spec.versions": [version(), version("v2", False)]}
        ),
    )
    assert is_refused(kubernetes.apply(edited(old, {"spec.versions": [version("v2")]})))
    assert not is_refused(kubernetes.apply(edited(old, {"spec.versions": [version()]})))


def test_frozen_fields_agree_with_the_api_server(kubernetes):
    text = {"type": "string", "maxLength": 9}
    frozen = {"x-kubernetes-validations": [{"rule": "self == oldSelf"}]}
    disk = {"type": "object", "required": ["name"], "properties": {"name": text, "bus": text | frozen}}
    keyed = {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]}
    fields = {
        "free": text,
        "zone": text | frozen,
        "tier": text | frozen | {"default": "low"},
        "net": {"type": "object", "properties": {"mode": text | {"default": "nat"}}, **frozen},
        "disks": {"type": "array", "maxItems": 4, "items": disk, **keyed},
    }
    schema = {"type": "object", "properties": {"spec": {"type": "object", "properties": fields}}}
    install(
        kubernetes,
        crd := edited(fresh("CustomResourceDefinition"), {"spec.versions": [version(schema=schema)]}),
    )
    api_version, deadline = f"{crd['spec']['group']}/v1", time.monotonic() + 30
    while not kubernetes.http.get(f"/apis/{api_version}").is_success and time.monotonic() < deadline:
        time.sleep(0.05)
    for before, after, refused in [
        ({"free": "a"}, {"free": "b"}, False),
        ({"zone": "a"}, {"zone": "b"}, True),
        ({"free": "a"}, {"zone": "b"}, False),
        ({"free": "a"}, {"tier": "high"}, True),
        ({"free": "a"}, {"tier": "low"}, False),
        ({"net": {}}, {"net": {"mode": "nat"}}, False),
        ({"net": {}}, {"net": {"mode": "host"}}, True),
        ({"disks": [{"name": "a", "bus": "x"}]}, {"disks": [{"name": "a", "bus": "y"}]}, True),
        ({"disks": [{"name": "a", "bus": "x"}]}, {"disks": [{"name": "b", "bus": "y"}]}, False),
    ]:
        head = {"apiVersion": api_version, "kind": "Gadget", "metadata": {"name": f"one-{next(NUMBERS)}"}}
        old, new = ({**head, "spec": spec} for spec in (before, after))
        install(kubernetes, old)
        verdicts = is_refused(kubernetes.apply(new)), any(frozen_fields(schema, old, new))
        assert verdicts == (refused, refused), after

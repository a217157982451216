"""The matcher against Kubernetes' own programs, on seeded random cases."""

from random import Random

import pytest

from rules.model.tolerations import (
    EFFECTS,
    NETWORK_UNAVAILABLE,
    NOT_READY,
    UNREACHABLE,
    effective,
    tolerations,
)
from rules.scheduling.matcher import Placement
from rules.scheduling.nodes import Node, Taint
from tests.peers.scheduler import daemon_set_controller, scheduler
from tests.rules.scheduling.charts import CONTAINERS, requiring, workload

LABELS = ("zone", "rank", "acme.io/role")
VALUES = ("", "a", "2", "10")
TAINTS = ("dedicated", NOT_READY, UNREACHABLE, NETWORK_UNAVAILABLE, "node.kubernetes.io/unschedulable")
NAMES = [f"node-{number}" for number in range(20)]


def some(random, make, *counts):
    return [make(random) for _ in range(random.choice(counts))]


def random_node(random, name):
    labels = {key: random.choice([*VALUES, None]) for key in LABELS}
    slots = {(random.choice(TAINTS), random.choice(EFFECTS)) for _ in range(random.choice([0, 1, 1, 2]))}
    taints = tuple(Taint(key, random.choice(["", "", "a"]), effect) for key, effect in sorted(slots))
    return Node(name, {**labels, "pin": name, "metadata.name": name}, taints)


def random_toleration(random):
    entry = {"key": random.choice(["", *TAINTS]), "effect": random.choice(["", "", *EFFECTS])}
    if not entry["key"] or random.random() < 0.5:
        entry["operator"] = "Exists"
    else:
        entry |= random.choice([{}, {"operator": "Equal"}]) | random.choice([{}, {"value": "a"}])
    if entry["effect"] == "NoExecute" and random.random() < 0.5:
        entry["tolerationSeconds"] = 60
    return entry


def random_expression(random):
    operator = random.choice(["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"])
    size = {"In": 2, "NotIn": 1, "Gt": 1, "Lt": 1}.get(operator, 0)
    return {"key": random.choice(LABELS), "operator": operator, "values": random.sample(VALUES, size)}


def random_term(random):
    field = {
        "key": "metadata.name",
        "operator": random.choice(["In", "NotIn"]),
        "values": [random.choice(NAMES)],
    }
    return {
        "matchExpressions": some(random, random_expression, 0, 1, 1, 1, 2),
        "matchFields": [field] if random.random() < 0.15 else [],
    }


def random_pod(random):
    terms = some(random, random_term, 0, 1, 1, 2, 3)
    return {
        "containers": CONTAINERS,
        "hostNetwork": random.random() < 0.5,
        "nodeSelector": {random.choice(LABELS): random.choice(VALUES)} if random.random() < 0.2 else {},
        "tolerations": some(random, random_toleration, 0, 1, 2, 4),
        "affinity": requiring(*terms) if terms else {},
    }


def create(kubernetes, path, body):
    response = kubernetes.http.post(path, json=body)
    assert response.is_success, response.text
    return response.json()


@pytest.fixture
def namespace(kubernetes):
    name = create(kubernetes, "/api/v1/namespaces", {"metadata": {"generateName": "matcher-"}})["metadata"][
        "name"
    ]
    return f"namespaces/{name}"


@pytest.fixture
def cluster(kubernetes):
    random = Random(1)
    nodes = [random_node(random, name) for name in NAMES]
    for node in nodes:
        labels = {
            key: value for key, value in node.labels.items() if value is not None and key != "metadata.name"
        }
        body = {
            "metadata": {"name": node.name, "labels": labels},
            "spec": {"taints": [taint._asdict() for taint in node.taints]},
            "status": {"capacity": {"pods": "1000"}},
        }
        create(kubernetes, "/api/v1/nodes", body)
    yield nodes
    for name in NAMES:
        kubernetes.http.delete(f"/api/v1/nodes/{name}")


def test_a_pod_fits_where_the_scheduler_puts_it(kubernetes, namespace, cluster):
    random, path, cases = Random(2), f"/api/v1/{namespace}/pods", {}
    for number in range(500):
        node, spec = random.choice(cluster), random_pod(random)
        spec["nodeSelector"]["pin"] = node.name
        admitted = create(kubernetes, path, {"metadata": {"name": f"pod-{number}"}, "spec": spec})["spec"]
        assert effective(admitted) == effective(spec)
        assert all(any(one.implies(each) for one in tolerations(admitted)) for each in effective(spec))
        cases[f"pod-{number}"] = node, spec

    def verdicts():
        pods = kubernetes.http.get(path).json()["items"]
        if all(pod["status"].get("conditions") for pod in pods):
            return {pod["metadata"]["name"]: "nodeName" in pod["spec"] for pod in pods}
        return None

    with scheduler(kubernetes) as wait:
        placed = wait(verdicts)
    assert [case for name, case in cases.items() if Placement.of(case[1]).fits(case[0]) != placed[name]] == []
    assert 100 < sum(placed.values()) < 400


def test_a_daemon_set_gets_the_pods_and_tolerations_that_its_controller_gives_it(
    kubernetes, namespace, cluster
):
    random, path = Random(3), f"/apis/apps/v1/{namespace}/daemonsets"
    specs = {f"agent-{number}": random_pod(random) for number in range(40)}
    for name, spec in specs.items():
        create(kubernetes, path, workload("DaemonSet", name, **spec))

    def created():
        statuses = [each["status"] for each in kubernetes.http.get(path).json()["items"]]
        pods = kubernetes.http.get(f"/api/v1/{namespace}/pods").json()["items"]
        wanted = sum(each["desiredNumberScheduled"] for each in statuses)
        return (
            pods if all("observedGeneration" in each for each in statuses) and len(pods) == wanted else None
        )

    with daemon_set_controller(kubernetes) as wait:
        pods = wait(created)
    ours = {name: Placement.of(spec, daemon=True) for name, spec in specs.items()}
    found = set()
    for pod in pods:
        name, real = pod["metadata"]["labels"]["app"], Placement.of(pod["spec"])
        found.add((name, real.terms[0][0].values[0]))
        assert set(real.tolerations) == set(ours[name].tolerations)
        assert real.seconds_on_dead_node == ours[name].seconds_on_dead_node
    assert found == {(name, node.name) for name in ours for node in cluster if ours[name].fits(node)}
    assert len(found) > 100

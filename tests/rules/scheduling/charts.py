"""Workloads to put into the sample's charts."""

import yaml

CONTROL_PLANE = "node-role.kubernetes.io/control-plane"
ON_CONTROL_PLANE = {"nodeSelector": {CONTROL_PLANE: ""}}
CONTAINERS = [{"name": "main", "image": "acme/probe:1"}]
EVERYTHING = [{"operator": "Exists"}]


def tolerating(*keys, **entry):
    return [{"key": key, "operator": "Exists", **entry} for key in keys]


def requiring(*terms):
    required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": list(terms)}}
    return {"nodeAffinity": required}


def term(key, operator="Exists", *values):
    return {"matchExpressions": [{"key": key, "operator": operator, "values": list(values)}]}


def workload(kind="Deployment", name="probe", hook=None, spec=None, **pod):
    labels = {"app": name}
    template = {"metadata": {"labels": labels}, "spec": {"containers": CONTAINERS, **pod}}
    if kind == "Job":
        template["spec"]["restartPolicy"] = "Never"
    selector = {} if kind == "Job" else {"selector": {"matchLabels": labels}}
    return {
        "apiVersion": "batch/v1" if kind == "Job" else "apps/v1",
        "kind": kind,
        "metadata": {"name": name, "annotations": {"helm.sh/hook": hook} if hook else {}},
        "spec": {**selector, "template": template, **(spec or {})},
    }


def custom(**spec):
    return {"apiVersion": "acme.io/v1", "kind": "Database", "metadata": {"name": "probe"}, "spec": spec}


def put(sample, *bodies, package="dashboard"):
    return sample.template(package, "probe.yaml", yaml.safe_dump_all(bodies))


def name_the_network(sample, *more, **settings):
    """Commits a profile in which the chart `network`, and any others, are network plugins."""
    plugins = {"packages/system/network": settings, **{f"packages/system/{name}": {} for name in more}}
    sample.write(".cozybot.yaml", yaml.safe_dump({"scheduling": {"networkPlugins": plugins}}))
    sample.commit()

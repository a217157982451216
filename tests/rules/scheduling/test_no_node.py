import pytest
import yaml

from bot.errors import CozybotError
from rules.rule import Level
from tests.rules.scheduling.charts import (
    CONTROL_PLANE,
    ON_CONTROL_PLANE,
    custom,
    put,
    requiring,
    term,
    tolerating,
    workload,
)
from tests.sample import ROOT

RULE = "scheduling/no-node"
PINNED = {**ON_CONTROL_PLANE, "tolerations": tolerating(CONTROL_PLANE)}


def failing(sample):
    put(sample, workload(**PINNED))


def passing(sample):
    preferred = [{"weight": 1, "preference": term(CONTROL_PLANE)}]
    put(
        sample,
        workload(affinity={"nodeAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": preferred}}),
    )


def test_a_hosted_cluster_has_no_control_plane(sample, review):
    path = put(sample, workload(**PINNED))
    finding = review.one("scheduling/")
    assert (finding.rule, finding.level, finding.presets) == (RULE, Level.ERROR, ("hosted",))
    assert (finding.location.path, finding.location.line) == (path, sample.line_of(path, "nodeSelector"))
    assert f'`{CONTROL_PLANE}=""`, but there are only `worker` nodes' in finding.message


def test_a_generic_cluster_gives_the_label_a_value(sample, review):
    sample.write(f"{ROOT}/values-full-generic.yaml", "network: default\n")
    sample.remove(f"{ROOT}/values-hosted.yaml")
    sample.commit()
    failing(sample)
    finding = review.one(RULE)
    assert finding.presets == ("full-generic",)
    assert f'`control-plane` nodes have `{CONTROL_PLANE}="true"`' in finding.message


def test_only_what_helm_waits_for_is_an_error(sample, review):
    put(
        sample,
        workload("DaemonSet", "agent", **PINNED),
        workload("Job", "migrate", hook="pre-upgrade", **PINNED),
        workload("Job", "clean", hook="post-delete", **PINNED),
        custom(replica=PINNED),
    )
    assert {each.message.split("`")[1]: each.level for each in review.findings(RULE)} == {
        "DaemonSet agent": Level.WARNING,
        "Job migrate": Level.ERROR,
        "Job clean": Level.WARNING,
        "Database probe (spec.replica)": Level.WARNING,
    }


def test_what_may_fit_or_is_not_meant_to_run_is_left_alone(sample, review):
    put(
        sample,
        workload(name="gpu", nodeSelector={"nvidia.com/gpu.present": "true"}),
        workload(name="either", affinity=requiring(term(CONTROL_PLANE), term("acme.io/storage"))),
        workload(name="off", spec={"replicas": 0}, **PINNED),
        workload("DaemonSet", "windows", nodeSelector={"kubernetes.io/os": "windows"}),
        workload("Job", "smoke", hook="test", **PINNED),
        workload(name="odd", nodeSelector=["a"], affinity=requiring({"matchExpressions": [{"values": 1}]})),
        custom(nodeSelector={"matchLabels": {CONTROL_PLANE: ""}}),
    )
    assert review.findings("scheduling/") == []


def test_a_vendored_chart_is_mended_in_the_values_that_wrap_it(sample, review):
    chart = "packages/system/dashboard"
    sample.write(f"{chart}/charts/upstream/Chart.yaml", "apiVersion: v2\nname: upstream\nversion: 1.0.0\n")
    sample.write(f"{chart}/charts/upstream/templates/probe.yaml", yaml.safe_dump(workload(**PINNED)))
    sample.append(f"{chart}/values.yaml", "upstream: {}\n")
    location = review.one(RULE).location
    assert (location.path, location.line) == (f"{chart}/values.yaml", 3)


def test_the_pools_come_from_the_profile(sample, review):
    sample.write(".cozybot.yaml", "scheduling: {pools: [{name: arm, presets: [f*], labels: {arch: arm}}]}\n")
    sample.commit()
    put(sample, workload(nodeSelector={"arch": "amd"}))
    assert review.one(RULE).presets == ("full",)


def test_a_taint_without_an_effect_is_refused(sample, review):
    sample.write(".cozybot.yaml", "scheduling:\n  pools:\n  - name: gpu\n    taints: [gpu]\n")
    sample.commit()
    with pytest.raises(CozybotError, match=r"line 4: `scheduling.pools\[0\].taints\[0\]"):
        review.report()

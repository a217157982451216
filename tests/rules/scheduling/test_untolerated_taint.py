import yaml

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

RULE = "scheduling/untolerated-taint"


def failing(sample):
    put(sample, workload("DaemonSet", **ON_CONTROL_PLANE))


def passing(sample):
    put(sample, workload("DaemonSet", **ON_CONTROL_PLANE, tolerations=tolerating(CONTROL_PLANE)))


def test_the_edit_mends_a_daemon_set_that_gets_no_pods(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert (finding.level, finding.presets) == (Level.WARNING, ("full",))
    assert finding.message.endswith(
        f"does not tolerate `{CONTROL_PLANE}:NoSchedule`, so it gets no pods there."
    )
    put(sample, workload("DaemonSet", **ON_CONTROL_PLANE, **yaml.safe_load(finding.edit)))
    assert review.findings(RULE) == []


def test_only_a_daemon_set_that_names_the_pool_needs_all_that_it_selects(sample, review):
    either = requiring(term(CONTROL_PLANE), term("acme.io/edge"))
    put(
        sample,
        workload("DaemonSet", "named", affinity=either),
        workload("DaemonSet", "linux", nodeSelector={"kubernetes.io/os": "linux"}),
        workload("Deployment", "anywhere", affinity=either),
    )
    assert review.one(RULE).message.startswith("`DaemonSet named`")


def test_a_controller_may_add_the_toleration(sample, review):
    put(sample, custom(**ON_CONTROL_PLANE))
    assert review.one(RULE).message.endswith("unless its controller adds the toleration.")


def test_where_every_pool_is_tainted_a_pod_needs_no_selector_to_fit_nowhere(sample, review):
    sample.write(".cozybot.yaml", "scheduling: {pools: [{name: edge, taints: ['site=edge:NoExecute']}]}\n")
    sample.commit()
    put(sample, workload())
    assert "`site=edge:NoExecute`" in review.one(RULE).message

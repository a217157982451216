import yaml

from rules.rule import Level
from tests.rules.scheduling.charts import EVERYTHING, name_the_network, put, tolerating, workload
from tests.sample import ROOT

RULE = "scheduling/network-deadlock"
AGENT = "packages/system/network/templates/agent.yaml"
NOT_READY = "node.kubernetes.io/not-ready"


def failing(sample):
    name_the_network(sample)
    sample.replace(
        AGENT, "- operator: Exists", "- {key: node-role.kubernetes.io/control-plane, operator: Exists}"
    )


def passing(sample):
    name_the_network(sample)
    put(sample, workload(name="console"), workload("Job", hook="post-install"), package="network")


def network_waits_for_engine(sample):
    sample.replace(f"{ROOT}/sources/engine.yaml", "    dependsOn:\n    - acme.network\n", "")
    sample.depend("network", on="engine")


def test_the_plugin_must_tolerate_the_taint_that_it_clears(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert (finding.level, finding.presets) == (Level.ERROR, ("full",))
    assert (finding.location.path, finding.location.line) == (AGENT, sample.line_of(AGENT, "tolerations"))
    assert f"`{NOT_READY}:NoSchedule`" in finding.message
    assert "`DaemonSet network-agent`" in finding.message
    assert finding.edit == f"tolerations:\n- key: {NOT_READY}\n  operator: Exists\n  effect: NoSchedule"


def test_its_own_taint_and_a_missed_pool_are_warnings(sample, review):
    name_the_network(sample, taints=["acme.io/no-agent:NoSchedule"])
    sample.replace(AGENT, "- operator: Exists", f"- {{key: {NOT_READY}, operator: Exists}}")
    finding = review.one(RULE)
    assert finding.level is Level.WARNING
    assert (
        "`acme.io/no-agent:NoSchedule` and `node-role.kubernetes.io/control-plane:NoSchedule`"
        in finding.message
    )


def test_a_named_workload_and_a_pre_install_hook_need_the_hosts_network(sample, review):
    name_the_network(sample, workloads=["network-*"])
    hook = workload("Job", hook="pre-install", tolerations=EVERYTHING)
    put(sample, hook, workload(name="exporter", hostNetwork=True), package="network")
    sample.replace(AGENT, "      hostNetwork: true\n", "")
    finding = review.one(RULE)
    assert (finding.level, finding.edit) == (Level.ERROR, "hostNetwork: true")
    assert finding.message.endswith("those of `DaemonSet network-agent` and `Job probe`.")


def test_what_the_plugin_waits_for_must_start_without_it(sample, review):
    name_the_network(sample)
    network_waits_for_engine(sample)
    put(
        sample,
        workload(name="stuck"),
        workload(name="ready", hostNetwork=True, tolerations=tolerating(NOT_READY)),
        workload("DaemonSet", "empty"),
        workload("Job", "later", hook="pre-upgrade"),
        package="engine",
    )
    finding = review.one(RULE)
    assert finding.level is Level.ERROR
    assert (
        "`acme-engine/engine`, which the network plugin `acme-network/network` waits for" in finding.message
    )
    assert finding.message.endswith("those of `Deployment stuck`.")


def test_the_root_chart_holds_the_network_back_only_with_a_hook(sample, review):
    name_the_network(sample)
    for name, body in {"hook": workload("Job", hook="pre-install"), "plain": workload()}.items():
        sample.write(f"{ROOT}/templates/{name}.yaml", yaml.safe_dump(body))
    assert review.one(RULE).message.endswith("those of `Job probe`.")


def test_an_earlier_plugin_may_have_cleared_the_taint(sample, review):
    name_the_network(sample, "engine")
    put(sample, workload(hostNetwork=True), package="engine")
    sample.remove(f"{ROOT}/values-hosted.yaml")
    assert review.one(RULE).level is Level.WARNING


def test_a_cycle_is_reported_once(sample, review):
    name_the_network(sample)
    sample.depend("network", on="certs")
    assert review.findings(RULE) == []
    assert review.findings("graph/cycle")

from rules.rule import Level
from tests.rules.scheduling.charts import (
    CONTROL_PLANE,
    EVERYTHING,
    name_the_network,
    put,
    tolerating,
    workload,
)
from tests.sample import ROOT
from tests.sample.faults import tolerate_everything

RULE = "scheduling/tolerates-everything"


def failing(sample):
    tolerate_everything(sample)


def passing(sample):
    put(sample, workload(tolerations=tolerating(CONTROL_PLANE)))


def unorder(sample):
    sample.replace(f"{ROOT}/sources/dashboard.yaml", "    dependsOn:\n    - acme.certs\n", "")
    name_the_network(sample)


def test_one_note_says_that_the_release_comes_after_the_network(sample, review):
    name_the_network(sample)
    failing(sample)
    finding = review.one("scheduling/")
    assert (finding.level, finding.presets) == (Level.NOTE, ("full", "hosted"))
    assert finding.message == (
        "`Deployment dashboard` in release `acme-dashboard/dashboard` now tolerates every taint. "
        "It can now run on `control-plane` nodes. It can land on a node whose network is not up, but its "
        "release is ordered after `acme-network/network`, so a fresh install is safe. "
        "It is no longer evicted from a dead node."
    )


def test_a_release_that_races_the_network_is_a_warning(sample, review):
    unorder(sample)
    failing(sample)
    finding = review.one(RULE)
    assert finding.level is Level.WARNING
    assert "is not ordered after `acme-network/network`" in finding.message
    assert finding.help.endswith("add `acme.network` to its `dependsOn`.")


def test_a_daemon_on_the_hosts_network_needs_no_order_and_was_never_evicted(sample, review):
    put(sample, workload("DaemonSet", hostNetwork=True))
    unorder(sample)
    put(sample, workload("DaemonSet", hostNetwork=True, tolerations=EVERYTHING))
    finding = review.one(RULE)
    assert finding.level is Level.NOTE
    assert finding.message.endswith("because it uses the host's network.")


def test_one_effect_has_only_its_own_consequence(sample, review):
    put(sample, workload(tolerations=[{"operator": "Exists", "effect": "NoExecute"}]))
    assert review.one(RULE).message.endswith(
        "tolerates every `NoExecute` taint. It is never evicted from a dead node."
    )


def test_a_change_of_kind_starts_nothing(sample, review):
    put(sample, workload("DaemonSet", tolerations=EVERYTHING))
    sample.commit()
    put(sample, workload("Deployment", tolerations=EVERYTHING))
    assert review.findings(RULE) == []


def test_a_new_preset_starts_nothing(sample, review):
    sample.write(f"{ROOT}/values-edge.yaml", "network: default\n")
    assert review.findings(RULE) == []

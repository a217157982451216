import pytest

from rules.rule import Level
from tests.rules.upgrade.changes import (
    CACHE,
    assert_skeleton_handles,
    claim,
    document,
    hook,
    migrate,
    rewrite,
)

RULE = "upgrade/data-removed"
SERVER = f"{CACHE}/templates/server.yaml"


def failing(sample):
    sample.replace(SERVER, "  name: {{ .Release.Name }}", "  name: {{ .Release.Name }}-server")


def passing(sample):
    rewrite(sample, document("v1", "ConfigMap", "old"), document("v1", "ConfigMap", "new"))


def test_a_renamed_stateful_set(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert (finding.level, finding.location.path) == (Level.ERROR, SERVER)
    assert "`StatefulSet cache-example-server` would start empty" in finding.message
    assert finding.message.endswith("the data of `StatefulSet cache-example`.")
    assert_skeleton_handles(sample, review, finding)


@pytest.mark.parametrize(
    ("old", "level"),
    [
        (claim(), Level.ERROR),
        (claim(annotations={"helm.sh/resource-policy": "keep"}), Level.WARNING),
        (document("v1", "Namespace", "shared"), Level.ERROR),
        (document("postgresql.cnpg.io/v1", "Cluster", "db"), Level.ERROR),
    ],
    ids=["claim", "kept claim", "namespace", "database"],
)
def test_a_removal(sample, review, old, level):
    rewrite(sample, old, None)
    assert review.one(RULE).level is level


def test_the_operator_keeps_the_namespaces_of_releases(sample, review):
    rewrite(sample, document("v1", "Namespace", "acme-certs"), None)
    assert review.findings(RULE) == []


def test_an_old_hook_did_not_mean_to_delete_it(sample, review):
    sample.template("engine", "fix.yaml", hook("kubectl delete pvc data"))
    rewrite(sample, claim(), None)
    assert review.one(RULE).level is Level.ERROR


def test_a_script_that_hands_it_to_another_program(sample, review):
    rewrite(sample, claim(), None)
    migrate(sample, "kubectl get pvc data -n acme-engine -o json | move-data")
    assert review.one(RULE).level is Level.WARNING


def test_what_every_upgrade_leaves_out_is_not_this_change(sample, review):
    once = f"{{{{ if .Release.IsInstall }}}}\n{claim()}{{{{ end }}}}\n"
    rewrite(sample, once, f"{once}---\n{document('v1', 'ConfigMap', 'new')}")
    assert review.findings(RULE) == []


def test_nothing_is_inferred_from_a_chart_that_fails(sample, review):
    rewrite(sample, claim(), '{{ fail "no" }}', "dashboard")
    assert review.findings("upgrade/") == []

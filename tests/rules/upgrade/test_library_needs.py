from rules.rule import Level
from tests.rules.upgrade.changes import DASHBOARD, document

RULE = "upgrade/library-needs"
RBAC = "rbac.authorization.k8s.io/v1"


def grant(sample, *resources):
    rules = [
        {
            "apiGroups": ["admissionregistration.k8s.io"],
            "resources": list(resources),
            "verbs": ["list", "watch"],
        }
    ]
    subjects = [{"kind": "ServiceAccount", "name": "default", "namespace": "acme-dashboard"}]
    role = {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "api"}
    binding = document(RBAC, "ClusterRoleBinding", "api", roleRef=role, subjects=subjects)
    sample.template(
        "dashboard", "rbac.yaml", f"{document(RBAC, 'ClusterRole', 'api', rules=rules)}---\n{binding}"
    )


def failing(sample):
    sample.write(".cozybot.yaml", "upgrade:\n  apiServerCharts: [packages/system/dashboard]\n")
    grant(sample, "validatingadmissionpolicies", "validatingadmissionpolicybindings")
    sample.write("go.mod", "require k8s.io/apiserver v0.35.0\n")
    sample.commit()
    sample.write("go.mod", "require k8s.io/apiserver v0.36.0\n")


def passing(sample):
    failing(sample)
    grant(sample, "*")


def test_it_gives_the_rule_to_add(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert (finding.level, finding.location.path) == (Level.WARNING, "go.mod")
    assert "resources: [mutatingadmissionpolicies, mutatingadmissionpolicybindings]" in finding.edit


def test_a_flag_switches_the_plugin_off(sample, review):
    failing(sample)
    sample.append(DASHBOARD, '        args: ["--disable-admission-plugins=Other,MutatingAdmissionPolicy"]\n')
    assert review.findings(RULE) == []

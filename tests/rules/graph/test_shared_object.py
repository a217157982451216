from rules.rule import Level

RULE = "graph/shared-object"
ROLE = "apiVersion: rbac.authorization.k8s.io/v1\nkind: %s\nmetadata: {name: reader, annotations: {%s}}\n"


def add(sample, kind, annotations=""):
    sample.template("certs", "role.yaml", ROLE % (kind, annotations))
    sample.commit()
    return sample.template("dashboard", "role.yaml", ROLE % (kind, annotations))


def failing(sample):
    add(sample, "ClusterRole")


def passing(sample):
    add(sample, "Role")


def test_it_points_at_the_release_that_changed(sample, review):
    path = add(sample, "ClusterRole")
    finding = review.one(RULE)
    assert (finding.level, finding.location.path) == (Level.WARNING, path)
    assert finding.message.startswith("`acme-certs/certs` and `acme-dashboard/dashboard`")
    assert finding.message.endswith("`ClusterRole reader`.")


def test_hooks_belong_to_no_release(sample, review):
    add(sample, "ClusterRole", "helm.sh/hook: pre-install")
    assert review.findings(RULE) == []

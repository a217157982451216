from rules.model.change import PullContext

GO_MOD = "module acme\n\nrequire (\n\tk8s.io/client-go {}\n\tk8s.io/klog/v2 v2.{}.1\n)\n"


def bump(sample, version):
    sample.write("go.mod", GO_MOD.format("v0.34.1", 130))
    sample.commit()
    sample.write("go.mod", GO_MOD.format(version, 140).replace("\n", "\r\n"))
    return {"pull": PullContext(base_branch="release-1.4")}


def failing(sample):
    return bump(sample, "v0.35.0 // indirect")


def passing(sample):
    return bump(sample, "v0.34.2")


def test_it_names_both_minors_and_only_on_a_release_branch(sample, review):
    finding = review.one("backport/", **failing(sample))
    assert finding.message.endswith("would take `k8s.io/client-go` from v0.34 to v0.35.")
    assert review.findings("backport/") == []

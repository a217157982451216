RULE = "upgrade/go-modules"
FORK = "replace k8s.io/api => example.org/api v0.0.0-20260101000000-0123456789ab\n"


def write(sample, api, client, tail=""):
    modules = f"k8s.io/api v0.{api}.0", f"k8s.io/client-go v0.{client}.1", "k8s.io/utils v0.0.0-2025-abc"
    listed = "".join(f"\t{each}\n" for each in (*modules, "k8s.io/kms v0.30.0 // indirect"))
    sample.write("go.mod", f"module acme\n\nrequire (\n{listed})\n{tail}".replace("\n", "\r\n"))


def failing(sample):
    write(sample, 35, 34)


def passing(sample):
    write(sample, 35, 35, FORK)


def test_mixed_minors(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert finding.message == "`go.mod` has Kubernetes libraries at v0.35, but also `k8s.io/client-go v0.34`."
    assert finding.location.line == 5


def test_a_replace_that_outlives_a_bump(sample, review):
    passing(sample)
    sample.commit()
    write(sample, 36, 36, FORK)
    assert review.one(RULE).message.startswith("`k8s.io/api` goes from v0.35 to v0.36, but its `replace`")
    write(sample, 36, 36, FORK.replace("0123", "4567"))
    assert review.findings(RULE) == []


def test_a_replace_can_bring_a_library_into_line(sample, review):
    write(sample, 35, 34, "replace k8s.io/api => k8s.io/api v0.34.2\n")
    assert review.findings(RULE) == []

from rules.report import Status
from rules.rule import Level
from tests.sample import ROOT

RULE = "graph/cycle"
CHILD = """
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: child
spec:
  chartRef: {kind: ExternalArtifact, name: acme-backup-default-backup}
  dependsOn:
  - name: dashboard
    namespace: acme-dashboard
"""


def failing(sample):
    sample.depend("certs", on="dashboard")


def passing(sample):
    sample.depend("dashboard", on="network")


def test_a_cycle_is_one_path_from_its_new_edge(sample, review):
    sample.depend("network", on="dashboard")
    finding = review.one(RULE)
    assert "`acme.network` →(new) `acme.dashboard` → `acme.certs` → `acme.network`." in finding.message
    assert "It also blocks `acme.engine` and `acme.cache-application`." in finding.message
    source = f"{ROOT}/sources/network.yaml"
    assert (finding.location.path, finding.location.line) == (
        source,
        sample.line_of(source, "acme.dashboard"),
    )
    assert (finding.level, finding.presets) == (Level.ERROR, ("full",))


def test_two_sound_branches_can_merge_into_a_cycle(sample, review):
    sample.branch("feature")
    sample.depend("engine", on="certs")
    sample.commit()
    assert review.findings(RULE, base="main", head="feature") == []
    sample.switch("main")
    sample.depend("certs", on="engine")
    sample.commit()
    finding = review.one(RULE, base="main", head="feature")
    assert "`acme.engine` →(new) `acme.certs` → `acme.engine`" in finding.message


def test_a_new_cycle_is_found_inside_an_old_one(sample, review):
    sample.depend("network", on="dashboard")
    sample.commit()
    sample.depend("certs", on="dashboard")
    assert "`acme.certs` →(new) `acme.dashboard` → `acme.certs`" in review.one(RULE).message
    assert review.findings(RULE, Status.FIXED) == []


def test_the_repair_marks_the_edge_that_went(sample, review):
    failing(sample)
    sample.commit()
    sample.replace(f"{ROOT}/sources/certs.yaml", "    - acme.dashboard\n", "")
    assert "`acme.certs` →(removed) `acme.dashboard`" in review.one(RULE, Status.FIXED).message


def test_a_package_that_waits_for_itself(sample, review):
    sample.depend("engine", on="engine")
    assert "`acme.engine` →(new) `acme.engine`" in review.one(RULE).message


def test_components_of_one_package(sample, review):
    sample.append(f"{ROOT}/sources/certs.yaml", "        dependsOn: [second]\n")
    second = (
        "    - {name: second, path: system/backup, install: {namespace: acme-certs, dependsOn: [certs]}}\n"
    )
    sample.append(f"{ROOT}/sources/certs.yaml", second)
    assert (
        "`acme-certs/certs` →(new) `acme-certs/second` →(new) `acme-certs/certs`" in review.one(RULE).message
    )


def test_a_cycle_through_a_release_that_a_chart_renders(sample, review):
    sample.template("certs", "child.yaml", CHILD)
    path = "`acme-certs/certs` →(renders, new) `acme-certs/child` →(new) `acme-dashboard/dashboard`"
    assert path in review.one(RULE).message


def test_a_cycle_through_a_child_is_an_error_only_once_flux_waits_for_children(sample, review):
    flux = "internal/fluxinstall/manifests/fluxcd.yaml"
    sample.write(flux, "kind: Namespace\n")
    sample.template("certs", "child.yaml", CHILD)
    assert review.one(RULE).level is Level.WARNING
    sample.commit()
    sample.append(flux, "serverSideApply: {}\n")
    sample.write("go.mod", "module acme.example/platform\n")
    assert review.one(RULE).level is Level.ERROR


def test_an_old_cycle_is_listed_only_where_the_change_touches_it(sample, review):
    sample.template("certs", "child.yaml", CHILD)
    sample.commit()
    sample.append("packages/system/network/values.yaml", "# A comment.\n")
    assert review.findings(RULE, Status.EXISTING) == []
    sample.replace("packages/system/certs/templates/controller.yaml", "certs:1", "certs:2")
    assert "`acme-certs/child`" in review.one(RULE, Status.EXISTING).message

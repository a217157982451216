from rules.report import Status
from rules.rule import Level
from tests.rules.order.objects import CERTIFICATE
from tests.sample import ROOT

RULE = "order/late-api"


def failing(sample):
    sample.template("engine", "certificate.yaml", CERTIFICATE)


def passing(sample):
    failing(sample)
    sample.depend("engine", on="certs")


def test_a_race_is_a_warning_with_the_line_that_fixes_it(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert (finding.level, finding.edit) == (Level.WARNING, "dependsOn:\n- acme.certs")
    assert "`Certificate`" in finding.message
    assert "PackageSource `acme.engine`" in finding.help
    assert finding.location.path == "packages/system/engine/templates/certificate.yaml"


def test_it_is_a_hang_where_the_provider_waits_for_the_consumer(sample, review):
    sample.template("network", "certificate.yaml", CERTIFICATE)
    finding = review.one(RULE)
    assert (finding.level, finding.presets, finding.edit) == (Level.ERROR, ("full",), "")
    assert "would make a cycle" in finding.help


def test_a_package_that_installs_nothing_breaks_the_chain(sample, review):
    failing(sample)
    sample.depend("engine", on="dashboard")
    assert review.findings(RULE) == []
    sample.replace(
        f"{ROOT}/sources/dashboard.yaml", "      install:\n        namespace: acme-dashboard\n", ""
    )
    assert review.one(RULE).level is Level.WARNING


def test_no_line_is_offered_that_would_hang_another_preset(sample, review):
    sample.template("engine", "c.yaml", CERTIFICATE.replace("certs.acme", "net.acme"))
    crd = sample.read("packages/system/certs/crds/certificates.yaml").replace("certs.acme", "net.acme")
    sample.write("packages/system/network/crds/crd.yaml", crd)
    sample.replace(f"{ROOT}/sources/engine.yaml", "    dependsOn:\n    - acme.network\n", "")
    finding = review.one(RULE)
    assert (finding.presets, finding.edit) == (("full",), "")
    assert "would hang `hosted`" in finding.help


def test_many_consumers_are_one_finding_and_each_repair_is_noticed(sample, review):
    failing(sample)
    sample.template("cache-rd", "certificate.yaml", CERTIFICATE)
    # It waits for the engine, which is not ready before the kind is there.
    assert review.one(RULE).message.endswith("That delays `acme-engine/engine`.")
    sample.replace(f"{ROOT}/sources/cache-application.yaml", "acme.engine", "acme.network")
    sample.git("mv", "packages/system/engine/templates/crd.yaml", "packages/system/network/templates")
    assert "`acme-engine/engine` and `cozy-system/cache-rd`" in review.one(RULE).message
    sample.commit()
    sample.depend("cache-application", on="certs")
    assert review.one(RULE, Status.FIXED).message.endswith("That delays `cozy-system/cache-rd`.")


def test_a_sibling_component_gets_an_install_dependency(sample, review):
    sample.template("backup", "certificate.yaml", CERTIFICATE)
    sibling = "    - {name: issuers, path: system/backup, install: {namespace: acme-certs}}\n"
    sample.append(f"{ROOT}/sources/certs.yaml", sibling)
    assert "Add `certs` to the `install.dependsOn` of component `issuers`" in review.one(RULE).help


def test_an_optional_package_behind_a_release_with_the_same_race_has_none(sample, review):
    failing(sample)
    sample.commit()
    sample.template("backup", "certificate.yaml", CERTIFICATE)
    assert review.one(RULE).message.endswith("This shows with `acme.backup enabled`.")
    sample.depend("backup", on="engine")
    assert review.findings(RULE) == []

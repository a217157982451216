from rules.rule import Level
from tests.rules.upgrade.changes import CERTIFICATES, hook, widgets
from tests.sample import ROOT

RULE = "upgrade/stale-crds"
SOURCE = f"{ROOT}/sources/certs.yaml"


def failing(sample):
    sample.append(CERTIFICATES, "              issuer:\n                type: string\n")


def passing(sample):
    failing(sample)
    sample.append(SOURCE, "        upgradeCRDs: CreateReplace\n")


def test_the_setting_is_the_fix(sample, review):
    failing(sample)
    sample.write("packages/system/certs/crds/widgets.yaml", widgets())
    finding = review.one(RULE)
    assert (finding.level, finding.location.path) == (Level.WARNING, SOURCE)
    assert finding.message.endswith("`certificates.certs.acme.example` and `widgets.acme.example`.")
    assert finding.edit == "upgradeCRDs: CreateReplace"
    assert finding.patch.location.pointer[-2:] == ("install", "upgradeCRDs")


def test_a_description_does_not_count(sample, review):
    sample.append(CERTIFICATES, "                description: How long it lasts.\n")
    assert review.findings(RULE) == []


def test_a_hook_that_applies_them(sample, review):
    failing(sample)
    sample.template("certs", "fix.yaml", hook("kubectl apply --server-side -f /crds"))
    assert review.one(RULE).level is Level.NOTE


def test_under_a_vendored_charts_switch_it_is_a_note(sample, review):
    outer = "packages/system/certs/charts/outer"
    chart = "apiVersion: v2\nname: %s\nversion: 0.0.0\n"
    needs = "dependencies: [{name: plain, version: 0.0.0, condition: plainCrds}]\n"
    sample.write(f"{outer}/Chart.yaml", chart % "outer" + needs)
    sample.append("packages/system/certs/Chart.yaml", "dependencies: [{name: outer, version: 0.0.0}]\n")
    sample.write(f"{outer}/values.yaml", "plainCrds: false\n")
    sample.write(f"{outer}/charts/plain/Chart.yaml", chart % "plain")
    for properties in {}, {"zone": {"type": "string"}}:
        sample.commit()
        sample.write(f"{outer}/charts/plain/crds/widgets.yaml", widgets(**properties))
        sample.write(f"{outer}/templates/_a.tpl", f"{{{{ .Values.plainCrds }}}}{len(properties)}")
    finding = review.one(RULE)
    assert (finding.level, finding.options) == (Level.NOTE, ("outer.plainCrds=true in acme-certs/certs",))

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


def test_a_copy_among_the_templates_is_upgraded(sample, review):
    sample.template("certs", "crds.yaml", '{{ .Files.Get "crds/certificates.yaml" }}')
    sample.commit()
    failing(sample)
    assert review.findings(RULE) == []

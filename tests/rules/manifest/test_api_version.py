from rules.rule import Level

RULE = "manifest/api-version"


def add(sample, api_version, kind):
    return sample.template(
        "dashboard", "extra.yaml", f"apiVersion: {api_version}\nkind: {kind}\nmetadata: {{name: extra}}\n"
    )


def failing(sample):
    add(sample, "policy/v1beta1", "PodDisruptionBudget")


def passing(sample):
    add(sample, "policy/v1", "PodDisruptionBudget")


def test_a_removed_version_is_an_error_that_names_its_successor(sample, review):
    path = add(sample, "extensions/v1beta1", "Ingress")
    finding = review.one(RULE)
    assert (finding.level, finding.location.path) == (Level.ERROR, path)
    assert "`networking.k8s.io/v1`" in finding.help


def test_a_crd_that_stops_serving_a_version_breaks_an_unchanged_object(sample, review):
    add(sample, "certs.acme.example/v1", "Certificate")
    sample.remove("packages/system/dashboard/templates/certificate.yaml")
    sample.commit()
    sample.replace("packages/system/certs/crds/certificates.yaml", "name: v1", "name: v2")
    finding, stale = review.findings()
    assert (finding.rule, finding.level) == (RULE, Level.ERROR)
    # Mending the object would still leave running clusters with the old CRD.
    assert stale.rule == "upgrade/stale-crds"
    assert "`certs.acme.example/v2`" in finding.help


def test_a_version_that_is_switched_off_is_a_warning_until_the_profile_has_it(sample, review):
    add(sample, "admissionregistration.k8s.io/v1beta1", "MutatingAdmissionPolicy")
    assert review.one(RULE).level is Level.WARNING
    sample.write(".cozybot.yaml", "apis: [admissionregistration.k8s.io/v1beta1]\n")
    assert [each for each in review.audit().findings if each.rule == RULE] == []


def test_a_kind_that_nothing_defines_is_left_to_the_ordering_rules(sample, review):
    add(sample, "other.example/v1", "Thing")
    assert review.findings(RULE) == []

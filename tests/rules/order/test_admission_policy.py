from rules.rule import Level

RULE = "order/admission-policy"
POLICY = """
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: hosts}
spec:
  matchConstraints:
    resourceRules:
    - {apiGroups: [certs.acme.example], apiVersions: [v1], operations: [CREATE], resources: [certificates]}
  validations: [{expression: "true"}]
"""


def failing(sample):
    sample.template("engine", "policy.yaml", POLICY)


def passing(sample):
    failing(sample)
    sample.depend("engine", on="certs")


def test_it_is_an_error_with_the_line_that_fixes_it(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert (finding.level, finding.edit) == (Level.ERROR, "dependsOn:\n- acme.certs")
    assert "`certificates.certs.acme.example`" in finding.message


def test_a_wildcard_is_not_type_checked(sample, review):
    sample.template("engine", "policy.yaml", POLICY.replace("[v1]", '["*"]'))
    assert review.findings(RULE) == []


def test_an_aggregated_api_counts(sample, review):
    service = (
        "apiVersion: apiregistration.k8s.io/v1\nkind: APIService\nmetadata: {name: v1.apps.acme.example}\n"
    )
    sample.template("certs", "api.yaml", service + "spec: {group: apps.acme.example, version: v1}\n")
    sample.template("engine", "policy.yaml", POLICY.replace("certs.acme", "apps.acme"))
    assert "apps.acme.example" in review.one(RULE).message

import pytest

RULE = "order/webhook"
WEBHOOK = """
apiVersion: v1
kind: Service
metadata: {name: hook}
spec: {selector: {app: certs-controller}, ports: [{port: 443}]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: inject}
webhooks:
- name: inject.acme.example
  admissionReviewVersions: [v1]
  sideEffects: None
  clientConfig: {service: {namespace: acme-certs, name: hook}}
  rules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
"""


def failing(sample):
    sample.template("certs", "webhook.yaml", WEBHOOK)


def passing(sample):
    sample.template("certs", "webhook.yaml", WEBHOOK + "  failurePolicy: Ignore\n")


def test_the_offered_edit_is_the_fix(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert "intercepts the pods of its own backend" in finding.message
    sample.append(finding.location.path, "".join(f"  {line}\n" for line in finding.edit.splitlines()))
    assert review.findings(RULE) == []


@pytest.mark.parametrize(
    ("selector", "found"),
    [
        ("namespaceSelector: {matchExpressions: [{key: cozystack.io/system, operator: DoesNotExist}]}", 0),
        ('namespaceSelector: {matchLabels: {cozystack.io/system: "true"}}', 1),
        ("objectSelector: {matchLabels: {inject: always}}", 0),
        ("objectSelector: {matchExpressions: [{key: app, operator: In, values: [certs-controller]}]}", 1),
    ],
)
def test_selectors_decide(sample, review, selector, found):
    sample.template("certs", "webhook.yaml", f"{WEBHOOK}  {selector}\n")
    assert len(review.findings(RULE)) == found

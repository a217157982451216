import pytest

from rules.rule import Level

RULE = "manifest/missing-service"
SERVICE = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec: {ports: [{name: http, port: 80}]}\n"
INGRESS = """apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: front}
spec: {rules: [{http: {paths: [{path: /, pathType: Prefix, backend: {service: %s}}]}}]}
"""
ROUTE = """apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: front}
spec: {rules: [{backendRefs: [%s]}]}
"""
WEBHOOK = """apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: guard}
webhooks: [{failurePolicy: %s, clientConfig: {service: {namespace: acme-dashboard, %s}}}]
"""


def add(sample, text):
    sample.template("dashboard", "traffic.yaml", f"{SERVICE}---\n{text}")


def failing(sample):
    add(sample, INGRESS % "{name: web, port: {number: 8080}}")


def passing(sample):
    add(sample, INGRESS % "{name: web, port: {name: http}}")


@pytest.mark.parametrize(
    ("text", "level", "said"),
    [
        (INGRESS % "{name: web, port: {name: https}}", Level.WARNING, "no port `https`"),
        (ROUTE % "{name: web, namespace: acme-certs, port: 80}", Level.WARNING, "Service `acme-certs/web`"),
        (WEBHOOK % ("Fail", "name: web"), Level.ERROR, "no port `443`"),
        (WEBHOOK % ("Fail", "name: webs, port: 80"), Level.ERROR, "Did you mean `acme-dashboard/web`"),
        (WEBHOOK % ("Ignore", "name: web"), Level.WARNING, "has: `80`"),
    ],
    ids=["ingress", "route", "port", "name", "open"],
)
def test_it_is_an_error_only_where_the_api_server_needs_the_answer(sample, review, text, level, said):
    add(sample, text)
    finding = review.one(RULE)
    assert finding.level is level
    assert said in finding.message + finding.help


def test_a_service_named_after_a_custom_resource_comes_from_its_operator(sample, review):
    database = "apiVersion: db.acme.example/v1\nkind: Database\nmetadata: {name: store}\n"
    add(sample, f"{database}---\n{ROUTE % '{name: store-rw, port: 80}, {name: other, kind: Bucket}'}")
    assert review.findings(RULE) == []

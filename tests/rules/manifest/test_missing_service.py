import pytest

from rules.report import Status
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


def test_a_rename_does_not_make_an_old_fault_new(sample, review):
    failing(sample)
    sample.commit()
    path = "packages/system/dashboard/templates/traffic.yaml"
    sample.replace(path, "name: web", "name: site")
    sample.replace(path, "name: front", "name: door")
    assert [each.status for each in review.report().findings if each.rule == RULE] == [Status.EXISTING]


@pytest.mark.parametrize("service", ["", SERVICE.replace("80", "81")], ids=["gone", "port"])
def test_an_untouched_release_is_checked_when_the_service_changes(sample, review, service):
    sample.template("certs", "web.yaml", SERVICE)
    sample.template("dashboard", "route.yaml", ROUTE % "{name: web, namespace: acme-certs, port: 80}")
    sample.commit()
    sample.template("certs", "web.yaml", service)
    assert "`acme-dashboard/dashboard` sends traffic there" in review.one(RULE).message

"""A check that spares the rules what both sides share must report what one of everything does."""

import pytest

from rules import engine, focus
from rules.report import Status
from tests.sample import ROOT

POD = """apiVersion: apps/v1
kind: Deployment
metadata: {name: extra}
spec:
  selector: {matchLabels: {app: extra}}
  template:
    metadata: {labels: {app: extra}}
    spec:
      containers: [{name: main, image: extra, envFrom: [%s]}]
      nodeSelector: {%s}
"""
WIDGETS = """apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.acme.example}
spec:
  group: acme.example
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
"""
WIDGET = "apiVersion: acme.example/v1\nkind: Widget\nmetadata: {name: a}\n"
NAMESPACE = "apiVersion: v1\nkind: Namespace\nmetadata: {name: far}\n"
FAR = "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: a, namespace: far}\n"
SETTINGS = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings, namespace: acme-certs}\n"
HARMLESS = "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: harmless}\n"
# What the certs chart needs, what the dashboard offers, and the rule that tells it comes too late.
NEEDS = [
    (WIDGET, WIDGETS, "order/late-api"),
    (FAR, NAMESPACE, "order/late-namespace"),
    (POD % ("{configMapRef: {name: settings}}", ""), SETTINGS, "order/late-mount"),
]


@pytest.fixture
def listed(review, monkeypatch):
    """The rule and status of each finding, which must not depend on what the rules were spared."""

    def listed():
        focused = review.report().findings
        with monkeypatch.context() as patch:
            patch.setattr(engine, "concerns", lambda *_: True)
            assert focused == review.report().findings
        return {(each.rule, each.status) for each in focused}

    return listed


def settle(sample, review):
    """Commits and renders, so that the next head shares what it can with this base."""
    sample.commit()
    review.platform()


def test_a_harmless_edit_spares_each_rule_that_can_be(sample, review, monkeypatch):
    sample.template("certs", "widget.yaml", WIDGET)
    sample.remove("packages/system/dashboard/templates/session.yaml")
    settle(sample, review)
    sample.template("dashboard", "harmless.yaml", HARMLESS)
    verdicts = {}
    monkeypatch.setattr(
        engine, "concerns", lambda rule, change: verdicts.setdefault(rule, focus.concerns(rule, change))
    )
    assert not review.report().findings
    assert {rule.offer is None for rule, concerns in verdicts.items() if concerns} == {True}


@pytest.mark.parametrize(("need", "offer", "rule"), NEEDS, ids=[rule for *_, rule in NEEDS])
def test_an_edit_to_a_provider_reaches_a_release_that_is_shared(sample, review, listed, need, offer, rule):
    sample.template("certs", "need.yaml", need)
    for name, text, status in [
        ("offer.yaml", offer, Status.NEW),
        ("harmless.yaml", HARMLESS, Status.EXISTING),
        ("offer.yaml", "", Status.FIXED),
    ]:
        settle(sample, review)
        sample.template("dashboard", name, text)
        assert (rule, status) in listed()


def test_an_old_fault_in_an_edited_file_whose_output_stays(sample, review, listed):
    path = sample.template("dashboard", "extra.yaml", POD % ("", "kubernetes.io/os: plan9"))
    settle(sample, review)
    sample.append(path, "# A comment.\n")
    assert ("scheduling/no-node", Status.EXISTING) in listed()


def test_an_old_fault_in_a_release_that_differs_only_in_another_preset(sample, review, listed):
    mode = sample.template(
        "network", "mode.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: mode}\ndata: {is: old}\n"
    )
    found = 'lookup "v1" "ConfigMap" "acme-network" "mode"'
    reader = "{{ with " + found + " }}{{ toJson .data }}{{ else }}{a: b, a: c}{{ end }}"
    sample.template(
        "certs",
        "reader.yaml",
        f"apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: reader}}\ndata: {reader}\n",
    )
    settle(sample, review)
    sample.replace(mode, "old", "new")
    assert ("render/duplicate-key", Status.EXISTING) in listed()


def test_one_more_victim_is_told_with_regard_to_the_others(sample, review, listed):
    sample.template("certs", "widget.yaml", WIDGET)
    settle(sample, review)
    sample.template("dashboard", "widget.yaml", WIDGET)
    assert "The base has this fault" in review.one("order/missing-api").message
    assert listed() == {("order/missing-api", Status.NEW)}


def test_a_chart_that_goes_away_under_an_unedited_source(sample, review, listed):
    settle(sample, review)
    sample.remove("packages/system/backup")
    assert not any(path.startswith(ROOT) for path in sample.git("diff", "--name-only", "HEAD").split())
    assert ("graph/unknown-reference", Status.NEW) in listed()

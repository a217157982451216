"""An install that takes releases over must come to what one from scratch comes to."""

from random import Random

import pytest

from bot.layouts import precedent
from bot.layouts.layout import Layout
from bot.layouts.site import Site
from bot.layouts.sources import SourceReader
from bot.reports.json import json
from bot.reports.rendered import rendered_json
from tests.sample import ROOT

PACKAGES = f"{ROOT}/templates/packages.yaml"
# All that a chart can learn of other releases.
QUESTIONS = {
    "host": ".Values._cluster.host",
    "given": ".Values.given",
    "secret": '(lookup "v1" "Secret" "acme-certs" "shared").data',
    "secrets": 'len ((lookup "v1" "Secret" "" "").items | default list)',
    "widgets": '.Capabilities.APIVersions.Has "acme.example/v1/Widget"',
    "certificates": '.Capabilities.APIVersions.Has "certs.acme.example/v1"',
    "gadgets": '(lookup "other.example/v1" (print "Gad" "get") "" "").items | default list | len',
}
WIDGETS = """apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.acme.example}
spec:
  group: acme.example
  names: {kind: Widget, plural: widgets}
  versions: [{name: v1, served: true}]
"""
NESTED = """apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: nested}
spec:
  chartRef: {kind: ExternalArtifact, name: acme-backup-default-backup}
  dependsOn: [{name: engine, namespace: acme-engine}]
"""


def ask(sample, chart, *questions):
    lines = [f"  {each}: {{{{ {QUESTIONS[each]} | toJson | quote }}}}\n" for each in questions]
    probe = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: probe}\ndata:\n" + "".join(lines)
    sample.write(f"packages/{chart}/templates/probe.yaml", probe)


def toggled(path, text):
    """An edit that adds the text to a file, or takes it out again."""

    def toggle(sample):
        now = sample.read(path) if (sample.path / path).exists() else ""
        sample.write(path, now.replace(text, "") if text in now else now + text)

    return toggle


def swapped(path, one, other):
    return lambda sample: sample.replace(path, *((one, other) if one in sample.read(path) else (other, one)))


def secret(chart):
    text = f"apiVersion: v1\nkind: Secret\nmetadata: {{name: shared}}\nstringData: {{from: {chart}}}\n"
    return toggled(f"packages/system/{chart}/templates/shared.yaml", text)


EDITS = {
    "host": swapped(f"{ROOT}/values.yaml", "example.org", "example.com"),
    "tenant": swapped("packages/system/engine/templates/tenant.yaml", "root.", "top."),
    "one for true": swapped(PACKAGES, "given: 1", "given: true"),
    "secret": secret("certs"),
    "secret elsewhere": secret("engine"),
    "crd": toggled("packages/system/certs/templates/widgets.yaml", WIDGETS),
    "object of an unlisted kind": toggled(
        "packages/system/certs/templates/gadget.yaml",
        "apiVersion: other.example/v1\nkind: Gadget\nmetadata: {name: one}\n",
    ),
    "order": swapped(f"{ROOT}/sources/dashboard.yaml", "- acme.certs", "- acme.engine"),
    "cycle": swapped(f"{ROOT}/sources/certs.yaml", "- acme.network", "- acme.dashboard"),
    "failure": toggled("packages/system/certs/templates/broken.yaml", "{{ nosuch }}"),
    "optional package": swapped(
        f"{ROOT}/values.yaml", "enabledPackages: []", "enabledPackages: [acme.backup]"
    ),
    "nested release": toggled("packages/system/certs/templates/nested.yaml", NESTED),
    "catalogue": swapped(f"{ROOT}/values.yaml", "enabled: true", "enabled: false"),
}


@pytest.fixture
def agrees(sample, review, monkeypatch):
    """Whether the work tree's report and objects are those that come of taking nothing over."""
    entry = '{{ include "package" "acme.dashboard" }}\n'
    sample.replace(PACKAGES, entry, entry + "spec: {components: {dashboard: {values: {given: 1}}}}\n")

    def outcome():
        return json(review.report()), rendered_json(review.platform())

    def agrees():
        taken_over = outcome()
        with monkeypatch.context() as patch:
            patch.setattr(Layout, "is_repeatable", False)
            patch.setattr(SourceReader, "agrees_with", lambda *_: False)
            return taken_over == outcome()

    return agrees


@pytest.mark.parametrize(
    ("edit", "question"),
    [
        ("host", "host"),
        ("one for true", "given"),
        ("secret", "secret"),
        ("secret", "secrets"),
        ("crd", "widgets"),
        ("object of an unlisted kind", "gadgets"),
        ("order", "certificates"),
        ("failure", "certificates"),
    ],
)
def test_a_release_notices_an_edit_elsewhere(sample, review, agrees, edit, question):
    ask(sample, "system/dashboard", question)
    sample.commit()
    before = review.objects("dashboard")["ConfigMap probe"]
    EDITS[edit](sample)
    assert agrees()
    assert review.objects("dashboard")["ConfigMap probe"] != before


@pytest.mark.parametrize("seed", range(3))
def test_any_history(sample, review, agrees, seed):
    random = Random(seed)
    for chart in "system/dashboard", "system/backup", "apps/cache":
        ask(sample, chart, *random.sample(sorted(QUESTIONS.keys() - {"host"}), 3))
    for _ in range(5):
        sample.commit()
        review.platform()
        for name in (names := random.sample(sorted(EDITS), 2)):
            EDITS[name](sample)
        assert agrees(), names


def test_a_source_whose_lists_only_change_their_order(sample, review, agrees):
    for name in "values", "values-overlay":
        sample.append(f"packages/system/network/{name}.yaml", f"last: {name}\n")
    sample.template("network", "mode.yaml", "apiVersion: v1\nkind: Mode\nis: {{ .Values.last }}\n")
    # With `keys`, the digests of the root chart's objects leave order out.
    sample.append(PACKAGES, "# {{ keys .Values.migrations }}\n")
    sample.commit()
    review.platform()
    source = f"{ROOT}/sources/network.yaml"
    sample.replace(
        source, "- values.yaml\n      - values-overlay.yaml", "- values-overlay.yaml\n      - values.yaml"
    )
    assert agrees()


def test_two_readers_that_come_to_wait_for_each_other(sample, review, agrees):
    ask(sample, "system/certs", "secrets")
    sample.commit()
    review.platform()
    sample.depend("certs", on="dashboard")
    assert agrees()


@pytest.mark.parametrize("most_rounds", [1, 4])
def test_a_chain_of_lookups(sample, review, agrees, monkeypatch, most_rounds):
    monkeypatch.setattr(precedent, "_MOST_ROUNDS", most_rounds)
    link = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: %s, namespace: default}\ndata: {word: %s}\n"
    earlier = '{{ (lookup "v1" "ConfigMap" "default" "%s").data.word }}'
    first = sample.template("network", "link.yaml", link % ("network", "old"))
    sample.template("certs", "link.yaml", link % ("certs", earlier % "network"))
    sample.template("dashboard", "link.yaml", link % ("dashboard", earlier % "certs"))
    sample.commit()
    review.platform()
    sample.replace(first, "old", "new")
    assert {each.name for each in review.report().changes.releases} == {"network", "certs", "dashboard"}
    assert agrees()


def test_only_the_edited_chart_and_the_root_are_looked_up(sample, review, monkeypatch):
    review.platform()
    started, start = set(), Site.start
    monkeypatch.setattr(Site, "start", lambda *given: started.add(given[1].key.name) or start(*given))
    sample.replace("packages/system/certs/templates/controller.yaml", "certs:1", "certs:2")
    assert [each.name for each in review.report().changes.releases] == ["certs"]
    assert started == {"cozystack-platform", "certs"}

"""A chart is given only what it can notice, so each way of noticing must be recognised."""

import pytest

from tests.sample import ROOT

HELPERS = """
{{- define "unused" }}{{ if true }}{{ randAlpha 9 }}{{ end }}{{ end }}
{{- define "outer" }}{{ if true }}{{ end }}{{ include "inner" . }}{{ end }}
{{- define "inner" }}{{ .Values._cluster.zone }}{{ end }}
"""


@pytest.fixture(autouse=True)
def two_cluster_values(sample):
    sample.replace(f"{ROOT}/templates/cluster.yaml", "    _cluster:\n", "    _cluster:\n      zone: north\n")
    sample.template("certs", "_helpers.tpl", HELPERS)


@pytest.mark.parametrize(
    "expression",
    [
        ".Values._cluster.zone",
        'index (.Values._cluster | default dict) "zone"',
        'dig "zone" "" .Values._cluster',
        'index .Values._cluster (print "zo" "ne")',
        'index .Values "_cluster" "zone"',
        'index . "Values" "_cluster" "zone"',
        "(toJson .Values | fromJson)._cluster.zone",
        "values .Values._cluster | sortAlpha | last",
        'include "outer" .',
        'include (print "out" "er") .',
        'tpl "{{ include \\"inner\\" . }}" .',
    ],
)
def test_each_way_to_read_a_shared_value(evaluate, expression):
    assert evaluate(expression) == "north"


def test_a_template_in_the_packages_values(sample, evaluate):
    values = "spec: {components: {certs: {values: {text: '{{ `{{ include \"inner\" . }}` }}'}}}}"
    sample.replace(f"{ROOT}/templates/packages.yaml", '"acme.certs" }}', f'"acme.certs" }}}}\n{values}')
    assert evaluate("tpl .Values.text .") == "north"

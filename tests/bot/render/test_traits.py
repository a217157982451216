"""A chart is given only what it can notice, so each way of noticing must be recognised."""

import pytest

from bot.render.actions import actions
from bot.render.shared_values import noticed, shared_reads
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


STASH = """
{{- define "load" }}
{{- $_ := set (index . 1) "config" (dict "data" ((index . 1).Values._cluster | default dict)) }}
{{- end }}
{{- define "read" }}{{ include "load" . }}{{ $config := index . 1 "config" }}%s{{ end }}
"""


@pytest.mark.parametrize(
    "reader",
    [
        '{{ dig "data" "zone" "" $config }}',
        '{{ dig "data" (print "zo" "ne") "" $config }}',
        '{{ (index $config.data "zone") | default "south" }}',
        "{{ $data := $config.data }}{{ $data.zone }}",
        '{{ range $config.data }}{{ if eq . "north" }}{{ . }}{{ end }}{{ end }}',
    ],
)
def test_each_way_to_read_values_that_a_library_keeps_under_another_name(sample, evaluate, reader):
    sample.template("certs", "_stash.tpl", STASH % reader)
    assert evaluate('include "read" (list 0 $)') == "north"


def test_only_the_key_that_is_picked_from_those_counts():
    code = "\n".join(actions((STASH % '{{ dig "data" "zone" "" $config }}').encode()))
    assert noticed({"_cluster": {"zone": 1, "host": 2}}, shared_reads(code)) == {"_cluster": {"zone": 1}}

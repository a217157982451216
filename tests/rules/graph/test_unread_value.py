import pytest

from rules.graph.unread_value import Reads
from rules.rule import Level
from tests.sample import ROOT

RULE = "graph/unread-value"
HOSTED = f"{ROOT}/values-hosted.yaml"


def failing(sample):
    sample.append(HOSTED, "bundles:\n  catalog: {enabled: false}\n")


def passing(sample):
    sample.append(HOSTED, "bundles:\n  catalogue: {enabled: false}\n")


def test_the_outermost_unread_key_is_named_although_a_comment_has_it(sample, review):
    failing(sample)
    sample.append(f"{ROOT}/templates/packages.yaml", "{{/* .Values.bundles.catalog */}}\n")
    finding = review.one(RULE)
    assert (finding.level, finding.location.path, finding.location.line) == (Level.WARNING, HOSTED, 3)
    assert finding.help == "Did you mean `bundles.catalogue`?"


@pytest.mark.parametrize(
    ("template", "unread"),
    [
        ("{{ $.Values.a.b }}", [("a", "c")]),
        ("{{ if .Values.a }}{{ .Values.a.b }}{{ end }}", [("a", "c")]),
        ('{{ if hasKey .Values.a "b" }}{{ end }}', [("a", "c")]),
        ('{{ $b := dig "b" nil (.Values.a | default dict) }}', [("a", "c")]),
        ("{{ index .Values.a $name }}", []),
        ("{{ with .Values.a }}{{ .b }}{{ end }}", []),
        ("{{ if (.Values.a).b }}{{ end }}", []),
        ("{{ toYaml .Values }}", []),
        (".Values.a", [("a",)]),
    ],
)
def test_what_counts_as_a_read(template, unread):
    assert list(Reads(template).unread({"a": {"b": 1, "c": 2}})) == unread

"""A chart must come out of a batch as it does by itself."""

from threading import Event

import pytest

from bot.layouts import installer
from bot.render import renderer
from bot.render.batch import Batcher
from bot.render.helm import Helm
from tests.reviewing import Reviewer
from tests.sample import ROOT

CHART = "apiVersion: v2\nname: %s\nversion: 0.0.0\n"
OBJECT = "apiVersion: v1\nkind: %s\nmetadata: {name: %s}\n"
COPIES = '{{- range $path, $_ := .Files.Glob "files/*" }}\n---\n{{ $.Files.Get $path }}\n{{- end }}\n'
HOOK = "apiVersion: v1\nkind: Pod\nmetadata: {name: %s, annotations: {helm.sh/hook: %s}}\n"
SCHEMA = "spec:\n  openAPIV3Schema:\n" + "".join(f"    field{n}: {{type: string}}\n" for n in range(200))
HIDDEN = '# {{ "{{/*" }} %s {{ "*/}}" }}\n'
SOURCE = """apiVersion: cozystack.io/v1alpha1
kind: PackageSource
metadata: {name: acme.copies}
spec:
  variants:
  - name: default
    components:
    - {name: one, path: system/one, install: {namespace: first}}
    - {name: two, path: system/two, install: {namespace: second}}
    - {name: odd, path: system/odd, install: {namespace: third}}
"""


@pytest.fixture
def runs(sample, tmp_path, monkeypatch):
    """Requires one outcome with and without batches. Gives the releases that Helm ran for with them."""
    sample.write(f"{ROOT}/sources/copies.yaml", SOURCE)
    sample.write(f"{ROOT}/templates/packages.yaml", '{{ include "package" "acme.copies" }}')
    for name in "one", "two", "odd":
        sample.write(f"packages/system/{name}/Chart.yaml", CHART % name)
        sample.write(f"packages/system/{name}/files/a.yaml", OBJECT % ("Service", name))
        sample.write(f"packages/system/{name}/files/b.yaml", OBJECT % ("ConfigMap", name))
        sample.template(name, "copies.yaml", COPIES)
    names, template, output, wait, enlisted = [], Helm.template, Batcher.output, installer.wait, Event()

    def outcome(cache):
        releases = Reviewer(sample, tmp_path / cache).platform().presets["full"].releases.values()
        return [
            (
                each.key,
                each.failure,
                [(one.digest, one.json, one.namespace, one.template) for one in each.objects],
            )
            for each in releases
        ]

    def waiting(*given, **options):
        enlisted.set()
        return wait(*given, **options)

    def once_all_are_enlisted(batcher, job):
        assert job.release.name == "cozystack-platform" or enlisted.wait(30)
        return output(batcher, job)

    def runs():
        with monkeypatch.context() as patch:
            patch.setattr(Helm, "template", lambda *given: names.append(given[1].name) or template(*given))
            patch.setattr(installer, "wait", waiting)
            patch.setattr(Batcher, "output", once_all_are_enlisted)
            together = outcome("together")
        monkeypatch.setattr(renderer, "is_constant", lambda _: False)
        assert together == outcome("apart")
        return set(names) - {"cozystack-platform"}

    return runs


def test_charts_that_print_their_files_share_a_run(sample, runs):
    sample.write("packages/system/odd/crds/a.yaml", OBJECT % ("Early", "a"))
    sample.template("odd", "schema.yaml", OBJECT % ("Long", "a") + SCHEMA + "end: 1\n")
    sample.template("odd", "hooks.yaml", f"{HOOK % ('a', 'pre-install')}---\n{HOOK % ('b', 'test')}")
    sample.write("packages/system/odd/files/c.yaml", OBJECT % ("Chart", "c") + 'legend: "{{ keys }}"\n')
    sample.template("odd", "NOTES.txt", "Installed.")
    sample.template("odd", "packed.yaml", OBJECT % ("Packed", '{{ .Files.Get "files/a.yaml" | b64enc }}'))
    assert runs() == {"batch"}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("templates/a.yaml", OBJECT % ("Named", "{{ $.Release.Name }}")),
        ("templates/a.yaml", "{{ $all := . }}" + OBJECT % ("Named", "{{ $all.Release.Name }}")),
        ("Chart.yaml", CHART % "odd" + "type: library\n"),
        ("Chart.yaml", CHART % "odd" + "kubeVersion: <1.0.0\n"),
        ("Chart.yaml", CHART % "odd" + "dependencies: [{name: absent, version: 1.0.0}]\n"),
        ("values.schema.json", '{"required": ["absent"]}'),
        ("templates/a.yaml", HIDDEN % "{{ $.Release.Name }}"),
        ("templates/a.yaml", HIDDEN % '{{ define "batch/charts/two/templates/copies.yaml" }}a: 1{{ end }}'),
        ("files/c.prov", OBJECT % ("Signed", "c")),
        ("Chart.yaml", CHART % "two" + "---\nname: odd\n"),
    ],
    ids=[
        "name",
        "whole context",
        "library",
        "version",
        "dependency",
        "schema",
        "hidden name",
        "hidden helper",
        "provenance",
        "two names",
    ],
)
def test_a_chart_that_could_tell_runs_by_itself(sample, runs, path, text):
    sample.write(f"packages/system/odd/{path}", text)
    assert runs() == {"batch", "odd"}


def test_a_chart_that_hits_a_limit_is_the_only_one_to_be_blamed(sample, runs):
    sample.template(
        "odd", "huge.yaml", OBJECT % ("Huge", "a") + '#{{ "a" | indent 33000000 }}{{ "a" | indent 999999 }}'
    )
    assert runs() == {"batch", "one", "two", "odd"}


def test_two_charts_with_one_name(sample, runs):
    sample.write("packages/system/odd/Chart.yaml", CHART % "one")
    assert runs() == {"batch", "one"}


def test_a_broken_chart_takes_no_other_with_it(sample, runs):
    sample.write("packages/system/odd/files/a.yaml", "a: [")
    assert runs() == {"batch", "one", "two", "odd"}

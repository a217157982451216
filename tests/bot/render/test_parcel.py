"""What is done to spare Helm work must not show in any render."""

import pytest

from bot.render.helm import Helm
from bot.render.parcel import Parcel
from rules.rule import Level
from tests.reviewing import Reviewer
from tests.sample import ROOT

FIELDS = "".join(
    f"      field{n}:\n        description: |\n          Two\n\n          lines.\n" for n in range(60)
)
HEAD = "apiVersion: v1\nkind: Probe\nmetadata: {name: {{ $.Release.Name }}}\nspec:\n"
CRD = f"{HEAD}  openAPIV3Schema:\n    properties:\n{FIELDS}"
CHECKSUM = "apiVersion: v1\nkind: Sum\nmetadata: {name: a}\nsum: {{ include %s . | sha256sum }}\n"
PROBE = "apiVersion: v1\nkind: Probe\nmetadata: {name: a}\nfixed: 1\nvalue: {{ %s | toJson }}\n"


@pytest.fixture
def both_ways(review, monkeypatch, tmp_path):
    """Requires one outcome with and without the shortcuts. Gives the archives that Helm got with them."""
    review.sample.write(f"{ROOT}/templates/packages.yaml", '{{ include "package" "acme.certs" }}')
    archives, template = [], Helm.template

    def outcome(cache):
        releases = Reviewer(review.sample, tmp_path / cache).platform().presets["full"].releases.values()
        certs = next(each for each in releases if each.key.name == "certs")
        return certs.failure, [(each.json, each.volatile) for each in certs.objects]

    def recorded(helm, release, archive, *rest):
        archives.extend([archive] if release.name == "certs" else [])
        return template(helm, release, archive, *rest)

    def both_ways():
        with monkeypatch.context() as patch:
            patch.setattr(Helm, "template", recorded)
            quick = outcome("quick")
        monkeypatch.setattr(Parcel, "_rewritten", lambda parcel, *_: parcel)
        assert quick == outcome("plain")
        return archives

    return both_ways


@pytest.mark.parametrize(
    "text",
    [
        f"{CRD}  served: true\n",
        f"{CRD}  served: true\n".replace("\n", "\r\n"),
        f"{{{{- if true }}}}\n{CRD}\n{{{{- end }}}}",
        f"{{{{- range until 2 }}}}\n---\n{CRD}{{{{ end }}}}",
    ],
    ids=["plain", "CRLF", "trimmed", "repeated"],
)
def test_helm_does_not_get_a_schema(sample, both_ways, text):
    sample.template("certs", "crd.yaml", text)
    (archive,) = both_ways()
    assert b"field7" not in archive


@pytest.mark.parametrize(
    ("text", "other"),
    [
        (CRD.replace("field59", "{{ .Release.Name }}"), ""),
        (CRD + "{{ if true }}\n      last: {}\n{{ end }}", ""),
        (CRD.replace("field30:", "field30: [") + "  served: true\n", ""),
        (CRD + "  served: true\n{{ nosuch }}\n", ""),
        *(
            (f"{CRD}      {odd}\n  a: 1\n", "")
            for odd in ("null: {}", "b: .inf", "b: !!int c", "b: <no value>")
        ),
        (f'{{{{ define "crd" }}}}{CRD}  a: 1{{{{ end }}}}', CHECKSUM % '"crd"'),
        (f"{CRD}  a: 1\n", CHECKSUM % '(print $.Template.BasePath "/crd.yaml")'),
        (f"{CRD}  a: 1\n", CHECKSUM % '"certs/templates/crd.yaml"'),
        ("", PROBE % f"sha256sum `\n  openAPIV3Schema:\n{FIELDS}  a: 1`"),
    ],
    ids=lambda text: str(len(text)),
)
def test_a_schema_that_is_not_just_copied(sample, both_ways, text, other):
    sample.template("certs", "crd.yaml", text)
    sample.template("certs", "other.yaml", other)
    assert any(b"field7" in each for each in both_ways())


def test_a_schema_that_is_repeated_without_end_hits_the_limit(sample, review):
    sample.template("certs", "crd.yaml", f"{{{{- range until 12000 }}}}\n---\n{CRD}{{{{ end }}}}")
    finding = review.one("render/limit")
    assert (finding.level, "renders over 32 MB" in finding.message) == (Level.ERROR, True)


@pytest.mark.parametrize(
    "expression",
    [
        '(genCA "acme" 1).Cert',
        '(genCA "acme" 1 | genSignedCert "a" nil (list "a") 1).Key | b64enc',
        'list "genCA" (htpasswd "user" "word" | splitList ":")',
    ],
)
def test_a_second_sample_makes_no_keys(sample, both_ways, expression):
    sample.template("certs", "probe.yaml", PROBE % expression)
    first, second = both_ways()
    assert first != second


def test_a_second_sample_with_real_keys_where_the_chart_signs_with_them(sample, both_ways):
    expression = '(genSignedCertWithKey "a" nil nil 1 (genCA "acme" 1) (genPrivateKey "ecdsa")).Cert'
    sample.template("certs", "probe.yaml", PROBE % expression)
    first, second, third = both_ways()
    assert first == third != second


def test_a_chart_full_of_slow_calls_gets_no_stand_ins():
    parcel = Parcel({"templates/_unused.tpl": b"{{ %s}}" % (b"genCA " * 2000)})
    assert parcel.without_keys is parcel

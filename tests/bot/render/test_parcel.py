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


LOOP = '{{- range $path, $_ := .Files.Glob "files/*" }}\n---\n%s\n{{- end }}\n'
COPIED = f"apiVersion: v1\nkind: Probe\nmetadata: {{name: copied}}\nspec:\n    properties:\n{FIELDS}"


@pytest.mark.parametrize(
    ("template", "file", "is_spared"),
    [
        (LOOP % "{{ $.Files.Get $path }}", COPIED, True),
        ('{{ .Files.Get "files/a.yaml" -}}', COPIED.replace("\n", "\r\n"), True),
        (LOOP % "{{ $.Files.Get $path }}", f"{COPIED}# Then:\n    last: 1\n", False),
        (LOOP % "{{ $.Files.Get $path }}", f"{COPIED}    last: [\n", False),
        (LOOP % '{{ $.Files.Get $path | replace "Two" "Three" }}', COPIED, False),
        (LOOP % '{{ toString $_ | replace "Two" "Three" }}', COPIED, False),
        (
            PROBE % 'include "a" . | sha256sum' + '{{ define "a" }}{{ .Files.Get "files/a.yaml" }}{{ end }}',
            COPIED,
            False,
        ),
        (LOOP % '{{ toString . | replace "Two" "Three" }}', COPIED, False),
        (
            '{{ block "a" . }}{{ .Files.Get "files/a.yaml" }}{{ end }}\n---\n' + CHECKSUM % '"a"',
            COPIED,
            False,
        ),
        *(
            (LOOP % "{{ $.Files.Get $path }}", f"{COPIED}    odd: {odd}\n", False)
            for odd in ('"a\\/b"', "{null}", "{9999999999999999999: a}")
        ),
        (LOOP % "{{ $.Files.Get $path }}", f"{COPIED}    pattern: a\\/b\n", True),
        (PROBE % "tpl .Values.copy . | sha256sum", COPIED, False),
    ],
    ids=lambda each: str(len(each) if isinstance(each, str) else each),
)
def test_the_spec_in_a_file_that_a_template_prints(sample, both_ways, template, file, is_spared):
    sample.template("certs", "copy.yaml", template)
    sample.write("packages/system/certs/files/a.yaml", file)
    if "tpl" in template:
        sample.write("packages/system/certs/values.yaml", "copy: '{{ .Files.Get \"files/a.yaml\" }}'\n")
    assert all(b"field7" not in each for each in both_ways()) == is_spared


def test_a_schema_beside_a_checksum_of_another_file(sample, both_ways):
    sample.template("certs", "crd.yaml", f"{CRD}  link: 'page#:~:text=a'\n")
    sample.template("certs", "other.yaml", CHECKSUM % '(print $.Template.BasePath "/controller.yaml")')
    assert not any(b"field7" in each for each in both_ways())


@pytest.mark.parametrize(
    "expression",
    [
        '(genCA "acme" 1).Cert',
        '(genCA (print "a|" ")") (1 | int)).Key',
        '(genSignedCert "a" nil (list "a") 1 (genCA "acme" 1)).Key | b64enc',
        'genSelfSignedCert "a" nil nil 1',
    ],
)
def test_no_sample_makes_an_rsa_key(sample, both_ways, expression):
    sample.template("certs", "probe.yaml", PROBE % expression + '{{- $last := genCA "acme" 1 -}}\n')
    first, second = both_ways()
    assert first == second
    assert first.count(b"WithKey") == first.count(b'"ecdsa"') == expression.count("gen") + 1


@pytest.mark.parametrize(
    "expression",
    [
        '(genCA "acme" 1 | genSignedCert "a" nil (list "a") 1).Cert',
        '(genSelfSignedCert "a" (list "no address") nil 1).Cert',
        '(genCA "acme").Cert',
    ],
)
def test_a_call_that_fails_with_a_stand_in_is_made_as_written(sample, both_ways, expression):
    sample.template("certs", "probe.yaml", PROBE % expression)
    archives = both_ways()
    assert (b"WithKey" in archives[0], b"WithKey" in archives[-1]) == (True, False)


def test_a_second_sample_hashes_no_password(sample, both_ways):
    sample.template("certs", "probe.yaml", PROBE % 'list "bcrypt" (htpasswd "user" "word" | splitList ":")')
    first, second = both_ways()
    assert (b"htpasswd" in first, b"htpasswd" in second) == (True, False)


def test_a_second_sample_with_real_hashes_where_the_chart_takes_them_apart(sample, both_ways):
    sample.template("certs", "probe.yaml", PROBE % 'index (bcrypt "word" | splitList "$") 3')
    first, second, third = both_ways()
    assert first == third != second


def test_a_chart_full_of_slow_calls_gets_no_stand_ins():
    parcel = Parcel({"templates/_unused.tpl": b"{{ %s}}" % (b"genCA bcrypt " * 1000)})
    assert parcel.with_quick_keys is parcel.without_hashes is parcel

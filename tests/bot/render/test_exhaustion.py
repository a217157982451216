"""Input that is small to write and costly to read ends quickly, with a reason."""

import gzip
import time

import pytest

from bot import confined, yaml11
from bot.errors import LimitError
from bot.render import allowance
from tests.bot.render.test_bundle import CERTS, SUBCHART, archive

CONFIG_MAP = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\n"
SLOW = "{{ range until 3000 }}{{ range until 3000 }}{{ end }}{{ end }}"


@pytest.fixture(autouse=True)
def _quick():
    start = time.process_time()
    yield
    assert time.process_time() - start < 15


@pytest.mark.parametrize(
    "text", ['{{ "' + '\\"' * 200_000, "{{ " + "include $" * 100_000 + "Template.BasePath"], ids=len
)
def test_a_long_line_is_scanned_once(sample, review, text):
    sample.write(f"{CERTS}/files/data.txt", text)
    sample.template("certs", "reader.yaml", '{{ $_ := .Files.Get "files/data.txt" }}')
    assert review.findings() == []


@pytest.mark.parametrize("piece", ["a", " ", "a/templates/"])
def test_a_huge_error_is_cut_short(sample, review, piece):
    path = sample.template("certs", "fail.yaml", f'{{{{ fail (printf "x%sx" (repeat 500000 "{piece}")) }}}}')
    finding = review.one("render/failed")
    assert finding.location.path == path
    assert len(finding.message) < 1000


def test_too_many_actions(sample, review):
    sample.write(f"{CERTS}/templates/data.txt", "{{a}}" * 300_000)
    assert "over 200,000 actions" in review.one("render/limit").message


def test_padding_counts_towards_what_archives_unpack_to(sample, review):
    padded = gzip.compress(gzip.decompress(archive({"inner/Chart.yaml": SUBCHART})) + bytes(40_000_000), 1)
    for number in range(3):
        sample.write(f"{CERTS}/charts/{number}.tgz", padded)
    assert "over 100 MB" in review.one("render/limit").message


def test_aliases_count_towards_the_output_across_files(sample, review):
    bomb = f"{CONFIG_MAP}a: &a {'x' * 100_000}\nb: [{'*a, ' * 150}]\n"
    for number in range(3):
        sample.write(f"{CERTS}/crds/{number}.yaml", bomb)
    assert "renders over 32 MB" in review.one("render/limit").message


def test_the_samples_of_a_random_chart_share_one_limit(sample, review, monkeypatch):
    sample.append(f"{CERTS}/Chart.yaml", "# Makes the platform render.\n")
    review.report()
    monkeypatch.setattr(confined, "LIMITS", confined.Limits(chart_seconds=1))
    sample.template("certs", "slow.yaml", f"# {{{{ randInt 1 3 }}}}{SLOW}")
    assert "it took over 1 s of processor time" in review.one("render/limit").message


def test_charts_that_are_each_within_the_limit_add_up(sample, review, monkeypatch, tmp_path):
    monkeypatch.setattr(allowance, "SLOW_SECONDS", 0)
    monkeypatch.setattr(allowance, "MOST_SLOW_SECONDS", 0.2)
    sample.template("certs", "slow.yaml", SLOW)
    found = review.findings("render/limit", cache_dir=tmp_path / "own")
    assert {"other slow charts" in each.message for each in found} == {True}


def test_a_values_file_of_endless_documents():
    with pytest.raises(yaml11.YamlError, match="over 100 documents"):
        yaml11.load_values("".join(f"---\nk{number}: 1\n" for number in range(200_000)))


def test_a_text_of_too_many_values(monkeypatch):
    monkeypatch.setattr(yaml11, "MOST_NODES", 1000)
    with pytest.raises(yaml11.YamlError, match="over 1,000 keys and values"):
        yaml11.load_values(f"a: [{'1,' * 1000}]")


def test_links_that_multiply(sample, review):
    for number in range(3000):
        sample.link(f"{CERTS}/many/{number}", "../../../../internal/one")
        sample.link(f"internal/one/{number}", "../two")
    sample.write("internal/two/file", "")
    assert "over 20,000 files" in review.one("render/limit").message


def test_options_cannot_multiply_a_large_output_without_end(sample, review, monkeypatch):
    monkeypatch.setattr(allowance, "MOST_OUTPUT_MEGABYTES", 1)
    large = CONFIG_MAP + 'data: {a: {{ repeat 400000 "x" }}, b: "%s"}\n'
    sample.write(f"{CERTS}/values.yaml", "one: false\ntwo: false\n")
    sample.template("certs", "large.yaml", large % "")
    assert review.findings() == []
    sample.template("certs", "large.yaml", large % "{{ .Values.one }}{{ .Values.two }}")
    for _ in "uncached", "cached":
        with pytest.raises(LimitError, match="render over 1 MB"):
            review.report()

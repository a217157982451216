import pytest

from bot.yaml11 import YamlError, documents, load_values

SCALARS = "y n Yes OFF true ~ = 12:30 2026-01-01 0755 0o17 0x1F 1_000 09 1e3 1.5 .5 -7 +3 1.2.3 'on' 0b11"


def test_scalars_and_merges_are_read_as_helm_reads_them(sample, review):
    text = "".join(f"k{index}: {scalar}\n" for index, scalar in enumerate(SCALARS.split()))
    text += "on: key\nbase: &base {a: 1, b: 2}\n"
    text += "merged: {<<: [*base, {a: 0, c: 3}], b: 9}\ntagged: !!str 12\nempty:\n"
    sample.write("packages/system/certs/data.txt", text)
    echo = "apiVersion: v1\nkind: Echo\nmetadata: {name: a}\n"
    echo += 'read: {{ .Files.Get "data.txt" | fromYaml | toJson }}'
    sample.template("certs", "echo.yaml", echo)
    assert load_values(text) == review.objects("certs")["Echo a"]["read"]


def test_duplicate_keys_are_found_with_their_place():
    (document,) = documents("a: [{b: 1}, {b: 1, b: 2}]\nc: {<<: {d: 1}, d: 2}\n")
    assert document == ({"a": [{"b": 1}, {"b": 2}], "c": {"d": 2}}, (("a", 1, "b"),))


def test_a_bom_and_crlf_read_like_a_clean_file():
    assert load_values(b"\xef\xbb\xbfa: |\r\n  b\r\n---\r\nc: 1\r\n") == {"a": "b\n", "c": 1}


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
CHAIN = "a0: &a0 []\n" + "".join(f"a{n}: &a{n} [*a{n - 1}]\n" for n in range(1, 2000))


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        pytest.param(BOMB, "aliases expand", id="alias bomb"),
        pytest.param(CHAIN, "nested over", id="deep through aliases"),
        pytest.param("[" * 300, "nested over", id="deep"),
        ("a: &a [*a]", "unknown anchor"),
        ("a: {{ b }}", "used as a key"),
        ("a: 1\nb: c: d", "line 2"),
        ("- a", "expected a mapping"),
        (b"a: \xff", "unacceptable character"),
    ],
)
def test_bad_input_is_refused_with_its_cause(text, problem):
    with pytest.raises(YamlError, match=problem):
        load_values(text)

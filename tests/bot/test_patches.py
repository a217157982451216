import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.patches import replacement
from bot.yaml11 import load_values
from rules.model.location import Location
from rules.rule import Patch


def patch(key, value, append=False, subject=None):
    return Patch(Location("file.yaml", tuple(key.split(".")), subject), value, append)


def applied(source, found):
    lines = source.split("\n")
    lines[found.line - 1] = found.text
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("source", "fix", "expected"),
    [
        ("a:\n  b: 2  # why\n", patch("a.b", 3), "a:\n  b: 3  # why\n"),
        ("a: {b: '2', c: é}\n", patch("a.b", "on"), 'a: {b: "on", c: é}\n'),
        ("a:\n", patch("a", "x"), "a: x\n"),
        ("a:\n  b: 1\n\n# next\nc: 2\n", patch("a.d", "x"), "a:\n  b: 1\n  d: x\n\n# next\nc: 2\n"),
        ("a: 1\n", patch("b.c", "x", True), "a: 1\nb:\n  c:\n  - x\n"),
        ("a:\n  - x\n  - z\nb: 1\n", patch("a", "w", True), "a:\n  - x\n  - z\n  - w\nb: 1\n"),
        ("a:\n- x\nb: 1\n", patch("a", "w", True), "a:\n- x\n- w\nb: 1\n"),
        ("a: []\n", patch("a", "w", True), "a: [w]\n"),
        ("a: [x, z] # c\n", patch("a", "w", True), "a: [x, z, w] # c\n"),
        ("a: [\n  x,\n]\n", patch("a", "w", True), "a: [w,\n  x,\n]\n"),
        ("a:\nb: 1\n", patch("a", "w", True), "a: [w]\nb: 1\n"),
        ("a: {b: 1}\n", patch("a.c", "w"), "a: {b: 1, c: w}\n"),
        ("a:\n- name: p\n- name: q\n", patch("a.p.k", "v"), "a:\n- name: p\n  k: v\n- name: q\n"),
        ("a: |\n  text\n", patch("b", 1), "a: |\n  text\nb: 1\n"),
        (
            "kind: A\n---\nkind: B\nmetadata: {name: b}\n",
            patch("k", 1, subject=("B", "b")),
            "kind: A\n---\nkind: B\nmetadata: {name: b}\nk: 1\n",
        ),
    ],
)
def test_one_line_is_replaced_and_the_rest_is_kept(source, fix, expected):
    assert applied(source, replacement(source, fix)) == expected


@pytest.mark.parametrize(
    ("source", "fix"),
    [
        ("a: {{ .Values.a }}\n", patch("a", 1)),
        ("a: |\n  one\n  two\n", patch("a", "x")),
        ("a: &x 1\nb: *x\n", patch("a", 2)),
        ("x: &x {a: 1}\nb: {<<: *x}\n", patch("b.a", 2)),
        ("a: [x]\n", patch("a", "x", True)),
        ("a: text\n", patch("a", "x", True)),
        ("a: [{name: p}]\n", patch("a.q.k", 1)),
        ("kind: A\n", patch("k", 1, subject=("B", "b"))),
        ("", patch("a", 1)),
    ],
)
def test_nothing_is_suggested_that_would_not_do_just_that(source, fix):
    assert replacement(source, fix) is None


def test_the_caller_picks_among_the_lines_that_would_do():
    found = replacement("a:\n- x\n- z\n- v\n", patch("a", "w", True), rank=lambda line: line != 2)
    assert found == (2, "- x\n- w")


words = st.text("abn1: #'\n-é", max_size=5)
trees = st.recursive(
    words, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3)
)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.dictionaries(words, trees, max_size=3), words, st.sampled_from([True, False, None]))
def test_a_suggestion_adds_the_key_and_changes_nothing_else(siblings, value, flow):
    source = yaml.safe_dump({"spec": siblings, "z": 1}, default_flow_style=flow, allow_unicode=True)
    before = load_values(source)
    found = replacement(source, patch("spec.key", value, append=True))
    assert load_values(applied(source, found)) == {**before, "spec": {**before["spec"], "key": [value]}}

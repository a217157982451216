from json import dumps

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.reports.diffs import object_diff
from bot.reports.listing import listed
from bot.yaml11 import load_values
from tests.bot.reports.examples import changed


def lines(*sides, **names):
    return list(object_diff(changed(*sides, **names)).unified())


def differing(*sides, **names):
    return [line for line in lines(*sides, **names) if line[0] != " "]


def test_a_hunk_says_where_it_is():
    def pod(image):
        return {"spec": {"containers": [{"image": image, "name": "web"}], "z": 1}}

    assert lines(pod("web:1"), pod("web:2")) == [
        "@@ spec.containers.web @@",
        "  spec:",
        "    containers:",
        "    - name: web",
        "-     image: web:1",
        "+     image: web:2",
        "    z: 1",
    ]


def test_a_long_line_of_json_shows_the_one_field_that_changed():
    before, after = ({"data": {"k": dumps({"pad": "x" * 200, "size": size})}} for size in (1, 2))
    assert differing(before, after) == ["@@ data.k @@", '-       "size": 1', '+       "size": 2']


def test_a_secret_says_which_keys_changed_and_no_value():
    before = {"stringData": {"same": "s3cret", "rotated": "s3cret1"}, "data": "s3cret"}
    after = {"stringData": {"same": "s3cret", "rotated": "s3cret2", "new": "s3cret"}, "data": "s3cret"}
    assert differing(before, after, kind="Secret") == [
        "@@ stringData @@",
        "-   rotated: (hidden)",
        "+   new: (hidden)",
        "+   rotated: (hidden, changed)",
    ]
    assert "s3cret" not in "".join(lines(None, after, kind="Secret") + lines(before, None, kind="Secret"))


@pytest.mark.parametrize(
    ("kind", "spec"),
    [
        ("HelmRelease", "{values: {db: {rootPassword: VALUE}}}"),
        ("Package", "{components: {app: {values: {oidc: [{client_secret: VALUE}]}}}}"),
        ("HelmRelease", '{values: {extraObjects: ["kind: Secret\\nstringData: {a: VALUE}"]}}'),
        ("ConfigMap", """{manifest: '{"kind": "Secret", "data": {"a": "VALUE"}}'}"""),
        ("Kustomization", '{patches: [{target: {kind: Secret}, patch: "[{op: add, value: VALUE}]"}]}'),
    ],
)
def test_a_value_on_its_way_into_a_secret_is_hidden(kind, spec):
    before, after = (load_values(f"spec: {spec.replace('VALUE', each)}") for each in ("s3cret1", "s3cret2"))
    shown = "\n".join(lines(before, after, kind=kind))
    assert "(hidden, changed)" in shown
    assert "s3cret" not in shown


def test_the_name_of_a_secret_and_a_switch_are_shown():
    values = {"existingSecret": "login", "passwordSecretName": "db", "mountToken": True, "password": ""}
    spec = {"values": values, "valuesFrom": [{"kind": "Secret", "name": "shared"}]}
    assert "hidden" not in "".join(lines(None, {"spec": spec}, kind="HelmRelease"))


def crd(**versions):
    def version(name, fields):
        spec = {"type": "object", "properties": fields}
        return {"name": name, "served": True, "schema": {"openAPIV3Schema": {"properties": {"spec": spec}}}}

    return {"spec": {"scope": "Namespaced", "versions": [version(*each) for each in versions.items()]}}


def test_a_crd_is_summarised_by_field():
    nested = {"type": "object", "properties": {"deep": {"type": "string"}}}
    before = crd(v1={"gone": nested, "mode": {"enum": ["a"], "default": "a", "description": "Old"}}, v0={})
    after = crd(
        v1={"list": {"type": "array", "items": nested}, "mode": {"enum": ["a", "b"], "description": "New"}}
    )
    assert lines(before, after, kind="CustomResourceDefinition") == [
        "@@ summary @@",
        "- version v1: spec.gone (type: object)",
        '- version v1: spec.mode default: "a"',
        "- version v0 (served: true)",
        "+ version v1: spec.list (type: array)",
        '+ version v1: spec.mode enum has "b"',
        "+ (1 description reworded)",
    ]
    assert lines(None, after, kind="CustomResourceDefinition")[1:] == [
        "+ definition (scope: Namespaced)",
        "+ version v1 (served: true)",
    ]


def test_a_huge_rewrite_is_one_replacement():
    before, after = ({"data": {"k": "".join(f"{n % 7}{tag}\n" for n in range(9000))}} for tag in "ab")
    assert object_diff(changed(before, after)).tally == (9000, 9000)


words = st.sampled_from(
    ["", "a", "no", "1", "a: b", "a #b", "- a", "--flag=a:b", "null", "a b", "é", "a\nb\n"]
)
values = st.recursive(
    words | st.integers(0, 9) | st.booleans() | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
)


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(values)
def test_the_listing_reads_back_as_the_object(value):
    assert load_values("".join(f"{line.text}\n" for line in listed({"k": value}))) == {"k": value}


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(values, values)
def test_a_crd_of_any_shape_has_a_summary(before, after):
    sides = (crd(v1={"field": each}) | {"status": each} for each in (before, after))
    assert all(line[0] in "@+-" for line in lines(*sides, kind="CustomResourceDefinition"))

import pytest

from rules.rule import Level
from rules.upgrade.schemas import narrowings
from tests.rules.upgrade.changes import assert_skeleton_handles, document, rewrite, widgets

RULE = "upgrade/crd-schema"
TEXT = {"type": "string"}


def failing(sample):
    rewrite(sample, widgets(host=TEXT, zone=TEXT), widgets(host={**TEXT, "maxLength": 9}))


def passing(sample):
    rewrite(sample, widgets(host=TEXT), widgets(host={**TEXT, "description": "Where."}, zone=TEXT))


def test_one_entry_for_each_crd(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert finding.level is Level.WARNING
    assert finding.message.endswith(
        "`widgets.acme.example: spec.zone is removed; spec.host gets maxLength 9`."
    )
    assert_skeleton_handles(sample, review, finding)


def test_a_large_bump_is_summarised(sample, review):
    rewrite(sample, widgets(**{f"field{number:02}": dict(TEXT) for number in range(50)}), widgets())
    assert review.one(RULE).message.endswith("spec.field03 is removed; 46 more`.")


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ({"enum": ["a", "b"]}, {"enum": ["a", "c"]}, ["no longer allows b"]),
        ({"enum": ["a"]}, {"enum": ["a", "b"]}, []),
        ({"type": "integer"}, {"type": "number"}, []),
        ({"type": "string"}, {"x-kubernetes-int-or-string": True}, []),
        ({"type": "object"}, {"type": "array"}, ["changes from object to array"]),
        ({"minimum": 1, "maximum": 5}, {"minimum": 2, "maximum": 9}, ["gets minimum 2"]),
        ({"properties": {"a": {}}}, {"x-kubernetes-preserve-unknown-fields": True}, []),
        ({"items": {"required": ["a"]}}, {"items": {"required": ["a", "b"]}}, ["*.b is now required"]),
        ({"properties": [1], "required": 2}, {"properties": "x", "enum": 3}, []),
    ],
)
def test_what_narrows_a_schema(old, new, said):
    assert [str(each).strip() for each in narrowings(old, new)] == said


@pytest.mark.parametrize(
    ("new", "level"),
    [
        ({"enum": ["a", "b"], "maxLength": 9}, Level.NOTE),
        ({"enum": ["a"]}, Level.WARNING),
    ],
)
def test_a_new_constraint_spares_stored_values(sample, review, new, level):
    rewrite(sample, widgets(host={**TEXT, "enum": ["a", "b"]}), widgets(host={**TEXT, **new}))
    assert review.one(RULE).level is level


def test_the_status_of_an_embedded_object_is_left_out(sample, review):
    def shape(**fields):
        return {"type": "object", "properties": fields}

    old = widgets(claim=shape(spec=shape(), status=shape(phase=TEXT)), probe=shape(status=TEXT))
    rewrite(sample, old, widgets(claim=shape(spec=shape(), status=shape()), probe=shape()))
    assert review.one(RULE).message.endswith("See `widgets.acme.example: spec.probe.status is removed`.")


@pytest.mark.parametrize(("used", "level"), [("host", Level.NOTE), ("zone", Level.WARNING)])
def test_a_vendored_field_matters_where_it_is_used(sample, review, used, level):
    vendored = "packages/system/certs/charts/vendored"
    sample.write(f"{vendored}/Chart.yaml", "apiVersion: v2\nname: vendored\nversion: 0.0.0\n")
    sample.write(f"{vendored}/templates/crd.yaml", widgets(host=TEXT, zone=dict(TEXT)))
    sample.template("dashboard", "widget.yaml", document("acme.example/v1", "Widget", "a", spec={used: "x"}))
    sample.commit()
    sample.write(f"{vendored}/templates/crd.yaml", widgets(host=TEXT))
    assert review.one(RULE).level is level

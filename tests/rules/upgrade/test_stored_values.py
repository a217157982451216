import json

import pytest

from rules.rule import Level
from tests.rules.upgrade.changes import CACHE, assert_skeleton_handles, migrate
from tests.sample import ROOT

RULE = "upgrade/stored-values"
SERVER = f"{CACHE}/templates/server.yaml"


def rename(sample, reading=".Values.diskSize"):
    sample.write(f"{CACHE}/values.yaml", "diskSize: 1Gi\n")
    sample.replace(SERVER, ".Values.size", reading)


def failing(sample):
    rename(sample)
    sample.append(SERVER, '{{ if .Values.size }}{{ fail "size is now diskSize" }}{{ end }}\n')


def passing(sample):
    rename(sample, ".Values.size | default .Values.diskSize")


def schema(sample, **size):
    sample.write(f"{CACHE}/values.schema.json", json.dumps({"properties": {"size": size}}))


def test_refused_defaults_are_an_error(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert (finding.level, finding.location.path) == (Level.ERROR, f"{CACHE}/values.yaml")
    assert finding.message.endswith("`size is now diskSize`. See `size is removed`.")
    assert_skeleton_handles(sample, review, finding)


@pytest.mark.parametrize(("key", "level"), [("size", Level.NOTE), ("replicas", Level.ERROR)])
def test_a_migration_must_name_the_key(sample, review, key, level):
    failing(sample)
    migrate(
        sample,
        f"""kubectl patch caches.apps.cozystack.io -n "$ns" "$name" -p '{{"spec":{{"{key}":null}}}}'""",
    )
    assert review.one(RULE).level is level


def test_a_renamed_key_is_a_warning(sample, review):
    rename(sample)
    assert review.one(RULE).level is Level.WARNING


def test_a_key_that_is_only_dropped_is_a_note(sample, review):
    sample.write(f"{CACHE}/values.yaml", "other: 1\nsize: 1Gi\n")
    sample.commit()
    sample.write(f"{CACHE}/values.yaml", "other: 1\n")
    sample.replace(SERVER, ".Values.size", '"1Gi"')
    assert review.one(RULE).level is Level.NOTE


def test_a_narrower_enum_that_keeps_the_default(sample, review):
    schema(sample, enum=["1Gi", "2Gi"])
    sample.commit()
    schema(sample, enum=["1Gi"])
    finding = review.one(RULE)
    assert finding.level is Level.WARNING
    assert finding.message.endswith("See `size no longer allows 2Gi`.")


@pytest.mark.parametrize(
    ("described", "level"), [("`1Gi` or `2Gi`.", Level.NOTE), ("`1Gi`, `2Gi` or `4Gi`.", Level.WARNING)]
)
def test_an_enum_that_only_enforces_the_description(sample, review, described, level):
    schema(sample, description=described)
    sample.commit()
    schema(sample, description=described, enum=["1Gi", "2Gi"])
    assert review.one(RULE).level is level


@pytest.mark.parametrize(
    ("new", "level"),
    [
        ("version: v1", Level.NOTE),
        ("copy: {daily: 1}", Level.WARNING),
        ("dailyBackups: 1", Level.WARNING),
        ("daily: 1\nweekly: 1", Level.WARNING),
    ],
)
def test_which_new_keys_can_take_the_place_of_a_mapping(sample, review, new, level):
    sample.append(f"{CACHE}/values.yaml", "backup: {daily: 1, weekly: 1}\n")
    sample.append(SERVER, "# {{ .Values.backup }}\n")
    sample.commit()
    sample.replace(f"{CACHE}/values.yaml", "backup: {daily: 1, weekly: 1}", new)
    sample.replace(SERVER, "# {{ .Values.backup }}\n", "")
    assert review.one(RULE).level is level


def test_a_key_of_each_item(sample, review):
    def users(*keys):
        item = {"properties": {key: {} for key in keys}}
        sample.write(f"{CACHE}/values.schema.json", json.dumps({"properties": {"users": {"items": item}}}))

    users("name", "db")
    sample.append(SERVER, "# {{ range $user := .Values.users }}{{ $user.db }}{{ end }}\n")
    sample.commit()
    users("name")
    sample.replace(SERVER, "$user.db", "$.Values.db")
    assert review.one(RULE).message.endswith("See `users.*.db is removed`.")


def test_a_key_of_the_root_chart(sample, review):
    sample.replace(f"{ROOT}/values.yaml", "host:", "domain:")
    sample.replace(f"{ROOT}/templates/cluster.yaml", ".Values.host", ".Values.domain")
    finding = review.one(RULE)
    assert finding.message.endswith("See `host is removed`.")
    assert_skeleton_handles(sample, review, finding)

import json

import yaml

from bot.reports.yaml_writer import as_yaml


def test_every_scalar_reads_back_with_its_type():
    texts = ["", "1", "1.0", "true", "null", "~", "<<", "=", "2026-01-01", "a: b", "two\nlines\n", "größe"]
    value = {"list": [1, 1.0, True, 0, False, None, 1e20, {}, [], *texts], **dict.fromkeys(texts, "x")}

    assert json.dumps(yaml.safe_load(as_yaml(value))) == json.dumps(value)


def test_what_only_go_would_misread_is_quoted_too():
    assert as_yaml(["y", "1e3", "0o7", "plain"]) == "- 'y'\n- '1e3'\n- '0o7'\n- plain\n"

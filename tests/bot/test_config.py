import json
from importlib.resources import files

import jsonschema
import pytest

from bot.errors import CozybotError
from bot.profiles import CONFIG_FILE, configured
from bot.yaml11 import load_values
from tests import config_schema
from tests.sample import faults

EXAMPLE = """\
review:
  advisory: true
  levels:
    policy/*: note
  ignore:
    - rule: graph/cycle
      path: packages/system/old
      reason: Goes in 2.0
  presets:
    with-backup:
      from: full
      values: {backup: true}
"""


def mistake(config):
    with pytest.raises(CozybotError) as raised:
        configured({}, config.encode())
    return str(raised.value).removeprefix(".cozybot.yaml, ")


def test_the_settings_are_read():
    review = configured({}, EXAMPLE.encode()).review
    assert (review.advisory, review.levels) == (True, {"policy/*": "note"})
    assert (review.ignore[0].path, review.ignore[0].reason) == ("packages/system/old", "Goes in 2.0")
    assert (review.presets["with-backup"].start, review.presets["with-backup"].values) == (
        "full",
        {"backup": True},
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_crlf_and_a_bom_read_as_a_clean_file(encoding):
    windows = EXAMPLE.replace("\n", "\r\n")
    assert configured({}, windows.encode(encoding)) == configured({}, EXAMPLE.encode())
    with pytest.raises(CozybotError, match="line 8: there is no setting"):
        configured({}, windows.replace("reason", "raeson").encode(encoding))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("review:", "reveiw:", "line 1: there is no setting `reveiw`. Did you mean `review`?"),
        ("  adv", "\tadv", r"line 2: it cannot be read as YAML at `'\tadvisory: true'`"),
        (
            "review:",
            "advisory: true\nreview:",
            "line 1: there is no setting `advisory`. Did you mean `review.advisory`?",
        ),
        (
            "from:",
            "form:",
            "line 11: there is no setting `review.presets.with-backup.form`. Did you mean `from`?",
        ),
        (
            "from:",
            "zzz:",
            "line 11: there is no setting `review.presets.with-backup.zzz`. Here there is `from` and",
        ),
        (": note", ": off", "line 4: `review.levels.policy/*` must be one of `error`, `warning` and `note`."),
        ("policy/*", "policy", "line 4: there is no rule `policy`. Did you mean `policy/*`?"),
        ("graph/cycle", "graph/cylce", "line 6: there is no rule `graph/cylce`. Did you mean `graph/cycle`?"),
        (
            "      reason: Goes in 2.0\n",
            "",
            "line 6: `review.ignore[0]`: object missing required field `reason`.",
        ),
        ("Goes in 2.0", "' '", "line 8: `review.ignore[0].reason`: expected `str` matching"),
        ("advisory: true", "advisory: 3", "line 2: `review.advisory`: expected `bool`, got `int`."),
        ("  levels:", "  advisory: false\n  levels:", "line 3: `review.advisory` is set twice."),
    ],
)
def test_a_mistake_names_its_line_and_what_was_meant(old, new, expected):
    assert mistake(EXAMPLE.replace(old, new)).startswith(expected)


def test_a_broken_base_gives_no_verdict_until_a_pull_request_repairs_it(sample, review):
    sample.write(CONFIG_FILE, "review: {advisery: true}\n")
    sample.commit()
    faults.depend_on_optional(sample)
    with pytest.raises(CozybotError, match="line 1: there is no setting"):
        review.report()
    sample.write(CONFIG_FILE, "review: {advisory: true}\n")
    report = review.report()
    assert (report.conclusion, report.findings[0].rule) == ("failure", "graph/missing-package")


def test_the_published_schema_is_current():
    assert config_schema.FILE.read_text() == config_schema.text(), "run `make schema`"


def test_the_schema_takes_the_shipped_profile_and_refuses_a_typo():
    schema = json.loads(config_schema.text())
    for text in [
        EXAMPLE,
        *(each.read_text() for each in files("bot.profiles").joinpath("cozystack").iterdir()),
    ]:
        jsonschema.validate(load_values(text), schema)
    with pytest.raises(jsonschema.ValidationError, match="raeson"):
        jsonschema.validate(load_values(EXAMPLE.replace("path", "raeson")), schema)

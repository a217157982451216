"""What holds for every rule.

The test module of `family/some-name` is `tests/rules/family/test_some_name.py`. It has `failing(sample)`
and `passing(sample)`, which edit the work tree and may return arguments for the check. They may commit
first, to set up the base.
"""

from importlib import import_module

import pytest

from rules.catalog import RULES
from tests.rule_pages import FOLDER, pages

every_rule = pytest.mark.parametrize("rule", [rule.id for rule in RULES])
# These block for as long as the head has the fault.
NEVER_EXCUSED = {"render/limit"}


def fixtures(rule):
    return import_module("tests.rules." + rule.replace("/", ".test_").replace("-", "_"))


@every_rule
def test_failing_fixture_is_found_once_and_then_no_longer_blamed(rule, sample, review):
    arguments = fixtures(rule).failing(sample) or {}
    found = review.findings(rule, **arguments)
    assert found
    assert all(finding.message and finding.help for finding in found)

    sample.commit()
    sample.write("packages/core/platform/NOTICE", "Makes both sides render, and changes nothing.")
    assert bool(review.findings(rule)) == (rule in NEVER_EXCUSED)


@every_rule
def test_passing_fixture_is_not_found(rule, sample, review):
    assert review.findings(rule, **fixtures(rule).passing(sample) or {}) == []


def test_the_sample_is_sound(review):
    report = review.audit()
    assert (report.findings, report.unchecked) == ((), ())


def test_ids_are_unique_and_every_page_has_both_examples():
    assert len({rule.id for rule in RULES}) == len(RULES)
    assert [rule.id for rule in RULES if "\nFails" not in rule.page or "\nPasses" not in rule.page] == []


def test_pages_are_current():
    assert {path: path.read_text() for path in FOLDER.rglob("*.md")} == pages(), "run `make rule-pages`"

import pytest

from rules.model.change import PullContext
from rules.rule import Level
from tests.rules.upgrade.changes import migrate
from tests.sample import ROOT

RULE = "upgrade/undecided"


def failing(sample):
    sample.replace(f"{ROOT}/values.yaml", "example.org", "example.net")


def passing(sample):
    failing(sample)
    migrate(sample, "true")


@pytest.mark.parametrize(
    ("body", "accepted"),
    [
        ("Changes the host.", False),
        ("Compatibility: ", False),
        ("<!--\nCompatibility: say why none is needed\n-->", False),
        ("## Compatibility\n\n## Release note for all users", False),
        ("Intro.\r\n\r\n**Compatibility:** every cluster sets it.\r\n", True),
        ("### Upgrade compatibility\n\nevery cluster sets it.", True),
        ("No migration needed: every cluster sets it.", True),
    ],
)
def test_the_note(sample, review, body, accepted):
    failing(sample)
    finding = review.one("upgrade/", pull=PullContext(body=body))
    assert (finding.rule, finding.level) == (RULE, Level.NOTE if accepted else Level.WARNING)
    assert "`Secret cozystack-values`" in finding.message
    assert finding.message.endswith("The description says: `every cluster sets it.`.") == accepted


def test_without_a_description_it_only_asks(sample, review):
    failing(sample)
    finding = review.one(RULE)
    assert (finding.level, finding.edit) == (Level.NOTE, "Compatibility: ")

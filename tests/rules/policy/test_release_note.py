import pytest

from rules.model.change import PullContext
from rules.rule import Level

RULE = "policy/release-note"
NOTE = "```release-note\nfix(dashboard): keep sessions\n```\n"


def described(sample, body, path="cmd/operator/main.go", **pull):
    sample.write(path, "changed\n")
    return {"pull": PullContext(body=body, **pull)}


def failing(sample):
    return described(sample, "### Release note\n\n```release-note\n\n```\n")


def passing(sample):
    return described(sample, NOTE)


def test_an_empty_block_is_a_warning(sample, review):
    finding = review.one(RULE, **failing(sample))
    assert (finding.level, finding.location, finding.edit) == (Level.WARNING, None, "")
    assert finding.message.endswith("the `release-note` block in its description is empty.")


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("", True),
        (f"<!--\n{NOTE}-->", True),
        (f"````markdown\n{NOTE}````", True),
        ("```release-note\n[]\n<!-- write here -->\n```", True),
        ("```release-note\r\n\r\n```\r\n", True),
        ("\N{BYTE ORDER MARK}" + NOTE.replace("\n", "\r\n"), False),
        ("```release-note\nNONE\n```", False),
        (f"```release-note\n```\n\n{NOTE}", False),
        (None, False),
    ],
)
def test_the_description_is_read_as_github_shows_it(sample, review, body, found):
    assert bool(review.findings(RULE, **described(sample, body))) == found


@pytest.mark.parametrize(
    "change",
    [
        {"path": "docs/guide.txt"},
        {"path": "cmd/operator/main_test.go"},
        {"path": "internal/tests/cases/one.yaml"},
        {"base_branch": "release-1.4"},
        {"labels": ("release",)},
        {"is_backport": True},
    ],
)
def test_nothing_is_asked_of_what_users_do_not_see_or_of_a_backport(sample, review, change):
    assert review.findings(RULE, **described(sample, "", **change)) == []

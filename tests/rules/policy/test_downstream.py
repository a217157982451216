import pytest

from rules.rule import Level
from tests.rules.policy.test_release_note import described

RULE = "policy/downstream"
NONE = "- [x] No downstream repository is affected by this change\n"
WEBSITE = "- [x] [cozystack/website](https://github.com/cozystack/website) - follow-up:"


def failing(sample):
    return described(sample, WEBSITE)


def passing(sample):
    return described(sample, f"{WEBSITE} cozystack/website#12")


def test_the_templates_own_link_is_no_follow_up(sample, review):
    finding = review.one(RULE, **failing(sample))
    assert finding.level is Level.WARNING
    assert finding.message == "The description ticks `cozystack/website` without a link to the follow-up."


@pytest.mark.parametrize(
    ("body", "found"),
    [
        (f"{WEBSITE} https://github.com/cozystack/website/pull/7", False),
        (f"{WEBSITE} [docs](https://github.com/cozystack/website/issues/7)", False),
        (f"{WEBSITE}\r\n  - https://github.com/cozystack/website/pull/7\r\n", False),
        (f"{WEBSITE} later\r\n- [ ] cozystack/talm - follow-up: cozystack/talm#1\r\n", True),
        (f"{WEBSITE} <!-- cozystack/website#1 -->", True),
        (WEBSITE.replace("- [x]", "* [X]"), True),
        (WEBSITE.replace("[x]", "[ ]"), False),
        (f"<!--\n{WEBSITE}\n-->\n\n> {WEBSITE}\n\n```\n{WEBSITE}\n```", False),
        ("- [x] Checked the wording on cozystack/website\n-\n", False),
        (NONE, False),
    ],
)
def test_only_a_real_tick_without_a_link_counts(sample, review, body, found):
    assert bool(review.findings(RULE, **described(sample, body))) == found


def test_none_cannot_be_ticked_with_a_repository(sample, review):
    finding = review.one(RULE, **described(sample, f"{NONE}{WEBSITE} #3"))
    assert finding.message.endswith("is affected`, and also `cozystack/website`.")


def test_a_mapped_path_contradicts_none_although_users_do_not_see_it(sample, review):
    finding = review.one(RULE, **described(sample, NONE, "hack/common-envs.mk"))
    assert finding.message.endswith("but the change to `hack/common-envs.mk` reaches `cozystack/ccp`.")


def test_some_paths_count_only_when_they_come_or_go(sample, review):
    chart = "packages/extra/mail/Chart.yaml"
    pull = described(sample, NONE, chart)
    assert f"`{chart}` reaches `cozystack/website`" in review.one(RULE, **pull).message
    sample.commit()
    sample.append(chart, "again\n")
    assert review.findings(RULE, **pull) == []


def test_a_change_that_users_do_not_see_is_not_asked(sample, review):
    assert review.findings(RULE, **described(sample, WEBSITE, "docs/guide.md")) == []

import json

import pytest

from bot import pipeline
from bot.errors import CozybotError
from bot.replay import merges, replay
from bot.reports.replay import replay_json, replay_text
from tests.sample import faults


@pytest.fixture
def replayed(sample, render_cache):
    """A merge that breaks the platform, a squashed one that is harmless, and the repair."""
    sample.git("tag", "start")
    sample.branch("feature")
    faults.add_edge(sample)
    sample.commit()
    faults.depend_on_optional(sample)
    sample.commit()
    sample.switch("main")
    sample.git("merge", "--no-ff", "--message", "Back up the dashboard \x1b[2J", "feature")
    faults.edit_readme(sample)
    sample.commit("Say more")
    sample.git("revert", "--no-edit", "feature")
    return list(
        replay(pipeline.Request(repo=sample.path, cache_dir=render_cache), merges(sample.path, "start.."))
    )


def test_each_merge_is_judged_against_the_branch_before_it(replayed):
    document = json.loads(replay_json(replayed))
    assert [each["blocked"] for each in document["merges"]] == [True, False, False]
    assert document["rules"] == {"graph/missing-package": {"error": 1, "warning": 0, "fixed": 1}}


def test_the_text_lists_the_blocked_merges_and_sums_up(replayed):
    text = replay_text(replayed)
    assert ("Back up the dashboard" in text, "Say more" in text, "\x1b" in text) == (True, False, False)
    assert text.endswith("1 of 3 merges would have been blocked.\n")


@pytest.mark.parametrize(
    ("span", "message"), [("main", "is not a range"), ("nosuch..main", "no commit 'nosuch'")]
)
def test_a_bad_range(sample, span, message):
    with pytest.raises(CozybotError, match=message):
        merges(sample.path, span)

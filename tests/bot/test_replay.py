import gc
import json

import pytest
from msgspec.structs import replace

from bot import pipeline
from bot.errors import CozybotError
from bot.git.tree import Tree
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
    assert document["rules"] == {
        "graph/missing-package": {"error": 1, "fixed_later": 1, "warning": 0, "fixed": 1}
    }


def test_the_text_lists_the_blocked_merges_and_sums_up(replayed):
    text = replay_text(replayed)
    assert ("Back up the dashboard" in text, "Say more" in text, "\x1b" in text) == (True, False, False)
    assert text.endswith("1 of 3 merges would have been blocked.\n")


def test_an_error_names_the_first_later_merge_that_fixes_it(replayed):
    broken, harmless, repair = replayed
    again = replace(broken, merge=broken.merge._replace(commit="a" * 40))
    last = replace(repair, merge=repair.merge._replace(commit="b" * 40))

    def fixers(*history):
        document = json.loads(replay_json(history))
        return [each["findings"][0]["fixed_by"] for each in document["merges"] if each["blocked"]]

    assert fixers(broken, harmless, repair, again, last) == [repair.merge.commit, "b" * 40]
    assert fixers(repair, again) == [None]
    assert f"    Fixed by {repair.merge.commit[:9]} Revert" in replay_text(replayed)
    assert "    No later merge in this range fixes it." in replay_text([broken])


def test_warnings_and_what_was_not_checked_are_summed_up(sample, render_cache):
    sample.write(".cozybot.yaml", "review: {levels: {graph/missing-package: warning}}")
    sample.git("tag", "start", sample.commit())
    faults.depend_on_optional(sample)
    sample.commit()
    sample.template("certs", "broken.yaml", "{{ nosuch }}")
    sample.commit()
    sample.append("packages/system/network/values.yaml", "# More\n")
    sample.commit()
    request = pipeline.Request(repo=sample.path, cache_dir=render_cache)

    replayed = list(replay(request, merges(sample.path, "start..")))

    document, text = json.loads(replay_json(replayed)), replay_text(replayed)
    assert document["summary"] == {"merges": 3, "blocked": 1, "warned": 1, "partly_checked": 2, "failed": 0}
    assert [(each["what"], each["merges"]) for each in document["unchecked"]] == [
        ("release acme-certs/certs", 2)
    ]
    assert "  In 2 merges, release acme-certs/certs: " in text
    assert "1 got a warning.\n2 had a part that was not checked.\n" in text


def test_a_crash_costs_one_merge_and_no_tree_outlives_its_check(sample, render_cache, monkeypatch):
    sample.git("tag", "start")
    first = sample.commit()
    faults.depend_on_optional(sample)
    sample.commit()
    check = pipeline.check
    monkeypatch.setattr(pipeline, "check", lambda request: 1 / 0 if request.head == first else check(request))
    request = pipeline.Request(repo=sample.path, cache_dir=render_cache)

    crashed, checked = replay(request, merges(sample.path, "start.."))

    trees = [each for each in gc.get_objects() if type(each) is Tree]
    assert checked.merge.commit not in [each.revision for each in trees]
    assert (crashed.error.startswith("cozybot crashed: ZeroDivisionError"), len(checked.blocking)) == (
        True,
        1,
    )
    assert "1 could not be checked." in replay_text([crashed, checked])


@pytest.mark.parametrize(
    ("span", "message"),
    [("main", "is not a range"), ("main..main", "holds no merge"), ("nosuch..main", "no commit 'nosuch'")],
)
def test_a_bad_range(sample, span, message):
    with pytest.raises(CozybotError, match=message):
        merges(sample.path, span)

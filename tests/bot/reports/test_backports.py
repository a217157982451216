from json import loads

from markdown_it import MarkdownIt

from bot.reports.html import html
from bot.reports.json import json
from bot.reports.markdown import markdown
from bot.reports.text import text
from rules.model.backport import Backport, Commit, Conflict, Outcome
from rules.report import Report
from tests.bot.reports.examples import finding, report

STOP = Commit("a" * 40, ("b" * 40,), "Ask @everyone `<img src=x>` \x1b[31m")
EARLIER = Commit("c" * 40, ("d" * 40, "e" * 40), "Merge pull request #12 from a/b")
REPORT = Report(
    base="1" * 40,
    head="2" * 40,
    backports=(
        Backport(target="release-1.5", outcome=Outcome.CLEAN),
        Backport(
            target="odd|name",
            outcome=Outcome.CONFLICT,
            stopped_at=STOP,
            conflicts=(Conflict("<b>.yaml", "modify/delete"),),
            prerequisites=(EARLIER,),
            proven=True,
            commands=("git cherry-pick -x aaaaaaaaaaaa",),
        ),
        Backport(target="release-1.3", outcome=Outcome.ALREADY_APPLIED),
    ),
)


def test_the_comment_has_a_row_for_each_target_and_then_the_details():
    comment = markdown(REPORT)
    assert [line for line in comment.splitlines() if line.startswith("| `")] == [
        "| `release-1.5` | ✅ clean | Nothing found. |",
        "| `odd¦name` | ⚠️ conflict | Conflicts in 1 file; none after `#12`. |",
        "| `release-1.3` | ✅ already applied | It has this change already. |",
    ]
    assert "conflicts in `<b>.yaml` (modify/delete)." in comment
    assert "```sh\ngit cherry-pick -x aaaaaaaaaaaa\n```" in comment


def test_subjects_and_paths_stay_text():
    html = MarkdownIt("commonmark").enable("table").render(markdown(REPORT))
    assert "<img" not in html
    assert "<b>" not in html
    assert "<code>Ask @everyone" in html
    assert "\x1b[31m" not in text(REPORT)


def test_the_terminal_ends_a_target_with_its_commands():
    assert "To backport by hand:\n      git cherry-pick -x aaaaaaaaaaaa\n" in text(REPORT)


def test_json_has_the_commit_the_kinds_and_the_prerequisites():
    found = loads(json(REPORT))["backports"][1]
    assert (found["outcome"], found["commit"], found["conflicts"]) == ("conflict", STOP.id, ["<b>.yaml"])
    assert found["conflict_kinds"] == {"<b>.yaml": "modify/delete"}
    assert (found["prerequisites"][0]["name"], found["proven"]) == ("#12", True)


def broken(target, *findings):
    return Backport(target=target, outcome=Outcome.CLEAN, findings=findings)


def test_a_finding_stays_under_its_target_when_a_larger_one_is_left_out():
    large = finding(message="x" * 4000)
    targets = broken("first", *[large] * 20), broken("second", large, finding(message="Small."))
    comment = markdown(report(backports=targets))
    assert "Left out to fit" in comment
    assert "Small." in comment.partition("#### On `second`")[2]


def test_the_page_does_not_show_a_clean_pick_that_breaks_the_target_in_green():
    assert '"tag added">clean<' in html(report(backports=(broken("sound"),)))
    assert '"tag removed">clean<' in html(report(backports=(broken("unsound", finding()),)))

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from bot.reports.inline import inline_comment, inline_fixed
from bot.reports.markdown import MOST_BYTES, markdown
from bot.reports.wording import headline
from rules.report import Anchor, Changes, Status, TolerationChange, Waiver
from rules.rule import Level
from tests.bot.reports.examples import changed, everything, finding, report
from tests.sample import faults


def titles(text):
    return ["".join(each) for each in re.findall(r"^### (.*)|<summary><b>(.*?)</b>", text, re.MULTILINE)]


def test_a_real_review_opens_with_the_verdict_the_reach_and_what_to_do(sample, review):
    faults.depend_on_optional(sample)
    checked = review.report()
    verdict, reach, advice, blank = markdown(checked, commands=False).split("\n")[:4]
    place = checked.findings[0].location
    assert verdict.startswith("## ❌ Blocked: 1 error")
    assert reach == "Merging changes 1 object in 1 release, and 1 dependency.  "
    assert (advice, blank) == (f"**What to do:** Fix the error at `{place.path}:{place.line}`.", "")
    assert "`/cozy waive <id> <reason>`" in markdown(checked).split("\n")[2]


@pytest.mark.parametrize(
    ("checked", "verdict", "advice"),
    [
        (report(), "✅ Passed: nothing found", "Nothing."),
        (report(finding(status=Status.FIXED)), "✅ Passed: fixes 1 fault", "Nothing."),
        (report(finding(waiver=Waiver("f", "ada", "known"))), "✅ Passed: 1 waived", "Nothing."),
        (report(conflicts=("a",)), "✅ Passed: nothing found", "Resolve the conflict"),
        (
            report(finding(level=Level.WARNING, location=None)),
            "⚠️ Passed: 1 warning",
            "Read the warning below.",
        ),
        (
            report(finding(), finding(), advisory=True),
            "⚠️ Advisory: 2 errors",
            "Fix the 2 errors, starting at",
        ),
    ],
)
def test_each_verdict(checked, verdict, advice):
    lines = markdown(checked).split("\n")
    assert lines[0] == f"## {verdict}"
    assert lines[0].endswith(headline(checked))
    assert lines[2].startswith(f"**What to do:** {advice}")


def test_the_parts_come_in_order_and_a_waiver_says_who_and_why():
    text = markdown(everything("x"))
    assert titles(text) == [
        *("Findings", "What this fixes", "Dependencies", "Tolerations", "Backports", "Rendered diff"),
        *("Releases", "Not checked", "Ignored by the configuration", "Already on the base"),
    ]
    assert "> Waived by `x`: `x`" in text
    assert "Left out" not in text


def large_objects(number):
    return tuple(changed(None, {"data": {"k": "line\n" * 150}}, name=f"c{n}") for n in range(number))


def test_the_diff_gives_way_first_and_by_whole_objects():
    full = everything("x")
    text = markdown(replace(full, changes=replace(full.changes, objects=large_objects(100))))
    shown = text.count("```diff")
    assert titles(text) == titles(markdown(full))
    assert text.count("+     line\n") == shown * 150 > 0
    assert f"> **Left out to fit:** Rendered diff ({100 - shown} of 100)." in text


def test_a_table_that_does_not_fit_is_dropped_whole_and_named():
    rows = tuple(TolerationChange("ns/app", f"Job {n}", (), ("taint",), ("full",)) for n in range(2000))
    text = markdown(report(finding(), changes=Changes(tolerations=rows, objects=large_objects(1))))
    assert titles(text) == ["Findings", "Rendered diff"]
    assert "> **Left out to fit:** Tolerations." in text


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(st.sampled_from(["x", "😀", "* ", "@ ", "`"]), st.sampled_from([1, 300, 9000]), st.integers(1, 40))
def test_it_always_fits_and_shows_the_first_finding(letter, length, times):
    one = everything(letter * length)
    many = replace(
        one, findings=one.findings * times, backports=one.backports * times, unchecked=one.unchecked * times
    )
    text = markdown(many)
    assert len(text.encode()) <= MOST_BYTES
    assert titles(text)[0] == "Findings"
    assert len(inline_comment(one.findings[0]).encode()) <= MOST_BYTES


def test_an_inline_comment_suggests_the_lines_in_place_of_the_edit():
    fix = finding(edit="b: 2", anchor=Anchor("charts/a.yaml", 3, True, "  a: 1\n  b: 2"))
    assert inline_comment(fix) == (
        "❌ **Error** `graph/cycle`\n\n`a` waits for `b`.\n\n**To fix:** Cut the edge.\n\n"
        "```suggestion\n  a: 1\n  b: 2\n```\n\n<sub>In `full` · id `abc123`</sub>\n"
    )
    assert " at `charts/a.yaml:7`" in inline_comment(replace(fix, anchor=fix.anchor._replace(path="b.yaml")))
    altered = inline_comment(replace(fix, anchor=fix.anchor._replace(suggestion="a: \u202e")))
    assert "```yaml\nb: 2\n```" in altered
    assert inline_fixed("graph/cycle") == "✅ **Fixed.** `graph/cycle` no longer finds this.\n"

from rules.rule import Level
from tests.sample import ROOT
from tests.sample_lines import BACKPORT, cut

RULE = "policy/config"


def failing(sample):
    sample.write(".cozybot.yaml", "review:\n  advisery: true\n")
    # The typo stays out of the work tree: on the base it would allow no verdict at all.
    head = sample.commit()
    sample.remove(".cozybot.yaml")
    return {"base": f"{head}^", "head": head}


def passing(sample):
    sample.write(".cozybot.yaml", "review:\n  advisory: true\n")


def test_the_typo_blocks_at_its_line_with_the_nearest_key(sample, review):
    finding = review.one(RULE, **failing(sample))
    assert (finding.level, finding.anchor) == (Level.ERROR, (".cozybot.yaml", 2, True, None))
    assert finding.message == (
        "In `.cozybot.yaml`, line 2, there is no setting `review.advisery`. Did you mean `advisory`?"
    )


def test_it_cannot_be_ignored(sample, review):
    sample.write(".cozybot.yaml", "review:\n  ignore: [{rule: '*', reason: all}]\n")
    sample.commit()
    assert review.report(**failing(sample)).conclusion == "failure"


def extra_preset(sample, start):
    sample.write(".cozybot.yaml", f"review:\n  presets:\n    extra:\n      from: {start}\n")


def test_a_misspelt_start_blocks_and_is_named_as_unchecked_once_merged(sample, review):
    extra_preset(sample, "hostde")
    why = "there is no preset `hostde` to start from. Did you mean `hosted`?"
    finding = review.one(RULE)
    assert (finding.blocks, finding.message) == (True, f"In `.cozybot.yaml`, line 4, {why}")
    sample.commit()
    sample.write("notes.txt", "Another change\n")
    report = review.report()
    assert (report.conclusion, report.unchecked) == ("success", (("preset extra", why),))


def test_renaming_the_start_of_an_extra_preset_blocks(sample, review):
    extra_preset(sample, "hosted")
    sample.commit()
    sample.git("mv", f"{ROOT}/values-hosted.yaml", f"{ROOT}/values-hosting.yaml")
    assert review.one(RULE).message.endswith("Did you mean `hosting`?")


def test_a_target_that_lacks_the_start_says_so(sample, review):
    cut(sample)
    sample.write(f"{ROOT}/values-small.yaml", sample.read(f"{ROOT}/values-hosted.yaml"))
    extra_preset(sample, "small")
    sample.commit()
    sample.write("notes.txt", "Another change\n")
    report = review.report(**BACKPORT)
    assert (report.findings, report.unchecked) == ((), ())
    assert [each.what for each in report.backports[0].unchecked] == ["preset extra"]

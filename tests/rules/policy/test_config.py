from rules.rule import Level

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

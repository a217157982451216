from bot import findings
from rules.report import Status
from rules.rule import Level, Problem, change_rule, side_rule
from tests.sample import ROOT, faults


def test_a_crashed_rule_blocks(sample, review, monkeypatch):
    monkeypatch.setattr(findings, "RULES", [side_rule("graph/unlucky")(lambda side: [1 / 0])])
    faults.add_edge(sample)
    report = review.report()
    assert report.conclusion == "failure"
    assert [(each.rule, "ZeroDivisionError" in each.message) for each in report.findings] == [
        ("graph/unlucky", True)
    ]


def test_an_id_survives_moved_lines(sample, review):
    faults.depend_on_optional(sample)
    first = review.one()
    source = f"{ROOT}/sources/dashboard.yaml"
    sample.write(source, "# A comment.\n" + sample.read(source))
    second = review.one()
    assert (second.id, second.location.line) == (first.id, first.location.line + 1)


def test_an_old_finding_is_listed_only_where_the_change_touches_its_release(sample, review):
    faults.depend_on_optional(sample)
    sample.commit()
    sample.replace("packages/system/certs/templates/controller.yaml", "certs:1", "certs:2")
    assert review.report().findings == ()
    faults.tolerate_everything(sample)
    assert review.one("graph/", Status.EXISTING)
    assert review.report().conclusion == "success"


def test_a_pull_request_cannot_switch_off_its_own_review(sample, review):
    faults.depend_on_optional(sample)
    sample.write(".cozybot.yaml", "rootChart: packages/system/certs\n")
    assert review.one("graph/").rule == "graph/missing-package"


def test_a_crash_in_the_search_for_a_remedy_blocks_too(sample, review, monkeypatch):
    problem = Problem(key=(), level=Level.NOTE, message="Odd.", help=lambda: 1 / 0, location=None)
    monkeypatch.setattr(findings, "RULES", [change_rule("graph/unlucky")(lambda change: [problem])])
    faults.add_edge(sample)
    assert review.report().conclusion == "failure"

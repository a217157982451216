import pytest

from bot.anchors import Anchors
from bot.git.repository import Repository
from bot.git.tree import Tree
from bot.profiles import CONFIG_FILE, configured
from bot.review import weighed
from rules.model.backport import Backport, Outcome
from rules.model.location import Location
from rules.report import Anchor, Status, Waiver
from rules.rule import Level, Patch
from tests.bot.reports.examples import finding, report
from tests.rules.order import test_late_api
from tests.rules.upgrade import test_stale_crds
from tests.sample import MIGRATIONS, ROOT, faults

MISSING = "graph/missing-package"
DASHBOARD, VALUES = f"{ROOT}/sources/dashboard.yaml", f"{ROOT}/values.yaml"


def configure(sample, review):
    sample.write(CONFIG_FILE, f"review: {review}\n")
    sample.commit()


def test_a_level_is_lowered(sample, review):
    configure(sample, "{levels: {'*': note, graph/*: warning}}")
    faults.depend_on_optional(sample)
    assert review.one(MISSING).level is Level.WARNING


def test_a_raised_level_blocks_and_comes_first():
    before = report(finding(level=Level.WARNING), finding(rule="graph/malformed", level=Level.NOTE))
    after = weighed(before, configured({}, b"review: {levels: {graph/malformed: error}}"))
    assert (before.conclusion, after.conclusion, after.findings[0].rule) == (
        "success",
        "failure",
        "graph/malformed",
    )


@pytest.mark.parametrize(
    ("ignore", "ignored"),
    [
        ("rule: graph/cycle", True),
        ("rule: graph/*, path: charts/", True),
        ("rule: '*', path: '*.yaml', id: abc123", True),
        ("rule: graph/cycle, path: chart", False),
        ("rule: graph/cycle, id: other", False),
        ("rule: render/*", False),
    ],
)
def test_an_ignore_needs_all_its_parts_to_match_and_reaches_backports(ignore, ignored):
    backport = Backport(target="release-1.0", outcome=Outcome.CLEAN, findings=(finding(),))
    profile = configured({}, f"review: {{ignore: [{{{ignore}, reason: known}}]}}".encode())
    after = weighed(report(finding(), backports=(backport,)), profile)
    assert after.ignored == ((finding(), "known"),) * ignored
    assert after.findings == after.backports[0].findings == (finding(),) * (not ignored)


def test_advisory_mode_reports_the_error_and_passes(sample, review):
    configure(sample, "{advisory: true}")
    faults.depend_on_optional(sample)
    for outcome in review.report(), review.audit():
        assert (outcome.conclusion, outcome.findings[0].level) == ("success", Level.ERROR)


def test_a_pull_request_cannot_configure_its_own_review(sample, review):
    sample.write(CONFIG_FILE, "review: {advisory: true, ignore: [{rule: '*', reason: mine}]}\n")
    faults.depend_on_optional(sample)
    assert review.report().conclusion == "failure"


def test_a_waiver_survives_moved_lines_and_lapses_when_the_finding_changes(sample, review):
    faults.depend_on_optional(sample)
    waiver = Waiver(review.one(MISSING).fingerprint, "ada", "backup comes next")
    sample.write(DASHBOARD, "# moved\n" + sample.read(DASHBOARD))
    waived = review.report(waivers=(waiver,))
    assert (waived.conclusion, waived.findings[0].waiver) == ("success", waiver)
    sample.depend("certs", on="backup")
    assert review.report(waivers=(waiver,)).conclusion == "failure"


def test_a_finding_on_a_backport_target_can_be_waived(sample, review):
    sample.git("branch", "release-1.0")
    faults.depend_on_optional(sample)
    request = {"base": "HEAD^", "head": sample.commit(), "backports": ("release-1.0",)}
    waiver = Waiver(review.report(**request).backports[0].findings[0].fingerprint, "ada", "known")
    assert review.report(**request, waivers=(waiver,)).backports[0].findings[0].waiver == waiver


def diverged(sample, on_branch, on_main):
    sample.branch("topic")
    on_branch(sample)
    sample.commit()
    sample.switch("main")
    on_main(sample)
    sample.commit()
    sample.switch("topic")
    return {"base": "main", "head": "topic"}


def test_the_anchor_counts_in_the_head_when_the_base_has_moved_the_line(sample, review):
    request = diverged(
        sample, faults.depend_on_optional, lambda s: s.write(DASHBOARD, "#\n#\n" + s.read(DASHBOARD))
    )
    found, line = review.one(MISSING, **request), sample.line_of(DASHBOARD, "acme.backup")
    assert (found.location.line, found.anchor) == (line + 2, Anchor(DASHBOARD, line, in_diff=True))


def test_the_anchor_follows_a_rename_on_the_base(sample, review):
    moved = f"{ROOT}/sources/ui.yaml"
    found = review.one(
        MISSING, **diverged(sample, faults.depend_on_optional, lambda s: s.git("mv", DASHBOARD, moved))
    )
    assert found.location.path == moved
    assert found.anchor == Anchor(DASHBOARD, sample.line_of(DASHBOARD, "acme.backup"), in_diff=True)


def test_a_line_that_only_the_base_has_is_no_anchor(sample, review):
    sample.replace(VALUES, "enabledPackages: []", "enabledPackages: [acme.backup]")
    sample.commit()
    request = diverged(sample, lambda s: s.replace(VALUES, "[acme.backup]", "[]"), faults.depend_on_optional)
    found = review.one(MISSING, **request)
    assert (found.location.path, found.anchor) == (DASHBOARD, None)


def add_migration(sample):
    sample.write(f"{MIGRATIONS}/3", sample.read(f"{MIGRATIONS}/2").replace("3", "4"))


@pytest.mark.parametrize(("distance", "in_diff"), [(3, True), (4, False)])
def test_the_suggestion_stands_in_the_diff_only_within_three_lines_of_a_change(
    sample, review, distance, in_diff
):
    sample.replace(
        VALUES, "targetVersion: 3\n", "targetVersion: 3 # next\n" + "#\n" * (distance - 1) + "# old\n"
    )
    sample.write(VALUES, "\N{BYTE ORDER MARK}" + sample.read(VALUES).replace("\n", "\r\n"))
    sample.commit()
    sample.write(VALUES, (sample.path / VALUES).read_bytes().replace(b"# old", b"# new"))
    add_migration(sample)
    line = sample.line_of(VALUES, "targetVersion")
    assert review.one("migration/target").anchor == Anchor(VALUES, line, in_diff, "  targetVersion: 4 # next")


def accept(sample, anchor):
    lines = sample.read(anchor.path).split("\n")
    lines[anchor.line - 1] = anchor.suggestion
    sample.write(anchor.path, "\n".join(lines))


def test_applying_the_suggestion_repairs_the_fault(sample, review):
    add_migration(sample)
    accept(sample, review.one("migration/target").anchor)
    assert review.findings("migration/") == []


def test_the_comment_moves_to_a_fix_in_another_file_only_if_the_diff_shows_that(sample, review):
    source = f"{ROOT}/sources/engine.yaml"
    test_late_api.failing(sample)
    found = review.one(test_late_api.RULE)
    assert found.anchor == Anchor(found.location.path, found.location.line, in_diff=True)

    sample.replace(source, "acme.network", "acme.network # touched")
    anchor = review.one(test_late_api.RULE).anchor
    assert (anchor.path, anchor.in_diff) == (source, True)
    accept(sample, anchor)
    assert review.findings("order/") == []


def test_the_suggestion_to_upgrade_crds_repairs_the_fault(sample, review):
    test_stale_crds.failing(sample)
    sample.replace(f"{ROOT}/sources/certs.yaml", "install:", "install: # touched")
    anchor = review.one(test_stale_crds.RULE).anchor
    assert "upgradeCRDs: CreateReplace" in anchor.suggestion
    accept(sample, anchor)
    assert review.findings(test_stale_crds.RULE) == []


def test_two_suggestions_take_different_lines(sample):
    faults.add_edge(sample)
    head = sample.commit()
    where = Location(DASHBOARD, ("spec", "variants", "default", "dependsOn"))
    with Repository.open(sample.path) as repository:
        anchors = Anchors(Tree(repository, f"{head}^"), Tree(repository, head), head)
        one, other = (anchors.of(finding(location=None, patch=Patch(where, name, True))) for name in "ab")
    assert one.line != other.line
    assert one.in_diff
    assert other.in_diff


def test_a_fixed_finding_has_no_anchor(sample, review):
    faults.depend_on_optional(sample)
    sample.commit()
    sample.replace(DASHBOARD, "    - acme.backup\n", "")
    assert review.one(MISSING, Status.FIXED).anchor is None

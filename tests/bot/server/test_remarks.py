"""Review comments and annotations."""

from msgspec.structs import replace

from bot.github.model import LineComment
from bot.server.remarks import MOST_COMMENTS, remarks_on
from rules.report import Anchor, Finding, Report, Status
from rules.rule import Level
from tests.sample import MIGRATIONS, ROOT, faults

FINDING = Finding(
    id="abc",
    rule="migration/target",
    level=Level.ERROR,
    status=Status.NEW,
    message="It is too low.",
    help="Raise it.",
    edit="",
    patch=None,
    presets=(),
    location=None,
    anchor=Anchor("values.yaml", 4, True, "  targetVersion: 4"),
)


def remarks(*findings):
    return remarks_on(Report(base="a" * 40, head="b" * 40, findings=findings))


def posted(line=4):
    return [LineComment("values.yaml", line, remarks(FINDING).standing["abc"].comment.body, 7)]


def add_migration(sample):
    sample.write(f"{MIGRATIONS}/3", sample.read(f"{MIGRATIONS}/2").replace("3", "4"))


def test_a_finding_gets_one_comment_through_a_rebase_a_fix_and_a_relapse(server, github, hosted, commit):
    pull = hosted.open_pull("depend_on_optional")
    server.wait_until_idle()
    [comment] = pull.line_comments
    assert hosted.line(pull.head, comment.path, comment.line).strip() == "- acme.backup"
    assert pull.checks[0].annotations == []

    hosted.set_ref("refs/heads/main", "edit_readme")
    pull.push(commit(faults.depend_on_optional, start="edit_readme"))
    server.wait_until_idle()
    assert github.count("pulls/update-review-comment") == 0

    for head, says in (("add_edge", "Fixed"), ("add_edge", "Fixed"), ("depend_on_optional", "acme.backup")):
        pull.push(head)
        server.wait_until_idle()
        assert says in comment.body
    assert (github.count("pulls/create-review"), github.count("pulls/update-review-comment")) == (1, 2)


def test_a_fix_is_suggested_inside_the_diff_and_annotated_outside_it(server, hosted, commit):
    outside = hosted.open_pull(commit(add_migration))
    inside = hosted.open_pull(
        commit(
            lambda sample: sample.replace(f"{ROOT}/values.yaml", "migrations:", "migrations: # Ours"),
            outside.head,
        )
    )
    server.wait_until_idle()

    [annotation], [comment] = outside.checks[0].annotations, inside.line_comments
    assert (annotation["path"], annotation["start_line"]) == (f"{ROOT}/values.yaml", 4)
    assert (annotation["annotation_level"], outside.line_comments) == ("failure", [])
    assert (comment.path, comment.line) == (f"{ROOT}/values.yaml", 4)
    assert "```suggestion\n  targetVersion: 4\n```" in comment.body


def test_a_rejected_anchor_becomes_an_annotation(server, github, hosted):
    github.fail("pulls/create-review", 422)
    pull = hosted.open_pull("depend_on_optional")
    server.wait_until_idle()

    [annotation] = pull.checks[0].annotations
    assert "acme.backup" in annotation["message"]
    assert "acme.backup" in pull.reviews[0].body
    assert (pull.conclusions, pull.line_comments) == (["failure"], [])


def test_findings_past_the_limit_are_annotations_and_notes_are_neither():
    many = [replace(FINDING, id=str(number)) for number in range(MOST_COMMENTS + 5)]

    found = remarks(replace(FINDING, level=Level.NOTE), *many)

    assert (len(found.missing([])), len(found.annotations)) == (MOST_COMMENTS, 5)


def test_a_changed_finding_suggests_only_where_its_comment_stands():
    changed = remarks(replace(FINDING, message="It is far too low."))

    [(_, in_place)], [(_, elsewhere)] = changed.edits(posted()), changed.edits(posted(line=9))

    assert ("```suggestion" in in_place, "```suggestion" in elsewhere) == (True, False)
    assert "far too low" in elsewhere


def test_a_finding_that_a_broken_chart_hides_is_not_called_fixed():
    broken = replace(FINDING, id="def", rule="render/failed")

    assert list(remarks(broken).edits(posted())) == []
    assert ["Fixed" in body for _, body in remarks().edits(posted())] == [True]

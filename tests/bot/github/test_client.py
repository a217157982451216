import pytest

from bot.errors import CozybotError
from bot.github.client import COMMENT_MARKER
from bot.github.errors import TransientError
from bot.github.model import Annotation, CheckOutput
from tests.loopback.auth import APP_ID, APP_LOGIN
from tests.loopback.repository import Comment, LineComment


@pytest.fixture
def pull(hosted):
    return hosted.open_pull("topic")


def test_a_job_keeps_its_run_and_cancels_only_what_its_pull_request_left(app, repository, pull):
    with app.client(repository) as client:
        *_, first, again = (
            client.start_check(pull.head, job) for job in ("1:dead", "2:twin", "1:new", "1:new")
        )
        client.conclude_check(first, CheckOutput("success", "Fine", "All is well."))

    assert first == again
    assert pull.conclusions == ["cancelled", None, "success"]


def test_the_comment_is_found_on_a_later_page_and_edited_only_when_it_differs(app, repository, pull, github):
    pull.comments += [Comment("bob", "+1") for _ in range(120)]

    with app.client(repository) as client:
        for text in ("first", "second", "second"):
            client.put_comment(pull.number, text, create=True)

    assert [review.body for review in pull.reviews] == [f"{COMMENT_MARKER}\nsecond"]
    assert github.count("issues/update-comment") == 1


@pytest.mark.parametrize(("author", "app_id"), [("bob", None), ("bob", APP_ID), ("other[bot]", APP_ID + 1)])
def test_a_comment_that_copies_the_marker_is_left_alone(app, repository, pull, author, app_id):
    copy = f"{COMMENT_MARKER}\nmine"
    pull.comment(author, copy, app_id)

    with app.client(repository) as client:
        client.put_comment(pull.number, "review", create=True)

    assert [comment.body for comment in pull.comments] == [copy, f"{COMMENT_MARKER}\nreview"]


def test_annotations_go_in_batches_and_a_retry_adds_none_twice(app, repository, pull, github):
    annotations = tuple(Annotation("README.md", line, "warning", "Title", "Text") for line in range(1, 121))
    output = CheckOutput("success", "Fine", "All is well.", annotations=annotations)
    github.fail("checks/update", 502, takes_effect=True)

    with pytest.raises(TransientError), app.client(repository) as client:
        client.conclude_check(client.start_check(pull.head, "job"), output)
    with app.client(repository) as client:
        client.conclude_check(pull.checks[0].id, output)

    assert [each["start_line"] for each in pull.checks[0].annotations] == list(range(1, 121))
    assert github.count("checks/update") == 3


def test_only_the_apps_own_line_comments_count(app, repository, pull):
    for author in ("bob", "other[bot]", APP_LOGIN):
        pull.line_comments.append(LineComment(author, f"marker {author}", pull.head, "README.md", 1))

    with app.client(repository) as client:
        assert [each.body for each in client.line_comments(pull.number, "marker")] == [f"marker {APP_LOGIN}"]


def test_a_failed_post_is_not_resent_blindly(app, repository, pull, github):
    github.fail("issues/create-comment", 502, takes_effect=True)

    with pytest.raises(TransientError, match="502"), app.client(repository) as client:
        client.put_comment(pull.number, "review", create=True)
    assert len(pull.reviews) == 1


def test_a_rate_limit_says_how_long_to_wait(app, repository, pull, github):
    github.fail("pulls/get", 403, headers={"Retry-After": "30"})

    with pytest.raises(TransientError) as failure, app.client(repository) as client:
        client.pull(pull.number)
    assert failure.value.retry_after == 30

    with pytest.raises(TransientError, match="has not ended"), app.client(repository) as client:
        client.pull(pull.number)
    assert github.count("pulls/get") == 1


def test_a_rejected_token_is_replaced(app, repository, pull, github):
    app.token(repository)
    github.tokens.expire_all()

    with pytest.raises(TransientError, match="401"), app.client(repository) as client:
        client.pull(pull.number)
    with app.client(repository) as client:
        assert client.pull(pull.number).head == pull.head


def test_a_missing_pull_request_is_a_lasting_failure(app, repository):
    with pytest.raises(CozybotError, match="404") as failure, app.client(repository) as client:
        client.pull(99)
    assert not isinstance(failure.value, TransientError)


def test_write_access_comes_from_the_permission_endpoint(app, repository, hosted, github):
    hosted.permissions = {"ada": "admin", "will": "write", "rita": "read"}
    github.fail("repos/get-collaborator-permission-level", 404)

    with app.client(repository) as client:
        writers = [login for login in ("gone", "ada", "will", "rita", "nobody") if client.can_write(login)]
    assert writers == ["ada", "will"]

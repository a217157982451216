"""The REST operations on a repository, each under its OpenAPI id and with the permission that it needs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from urllib.parse import urlencode

from tests.loopback.auth import APP_ID, APP_LOGIN
from tests.loopback.repository import CheckRun, Comment, LineComment, Pull, Repository
from tests.loopback.wire import RefusedError, Response, json_response

MAX_SUMMARY_BYTES = 65_535
MAX_COMMENT_CHARACTERS = 65_536
MAX_ANNOTATIONS = 50
MAX_ANNOTATION_TITLE = 255


@dataclass(frozen=True)
class Input:
    url: str
    path: dict[str, str]
    query: dict[str, str]
    body: dict | None


ENDPOINTS: dict[str, tuple[Callable[[Repository, Input], Response], str, str]] = {}


def endpoint(operation: str, permission: str, level: str):
    def register(handler):
        ENDPOINTS[operation] = (handler, permission, level)
        return handler

    return register


@endpoint("pulls/get", "pull_requests", "read")
def get_pull(repository: Repository, given: Input) -> Response:
    return json_response(200, _pull(repository, given.path["pull_number"]).json())


@endpoint("pulls/list", "pull_requests", "read")
def list_pulls(repository: Repository, given: Input) -> Response:
    state = given.query.get("state", "open")
    pulls = [pull for pull in repository.pulls.values() if state in (pull.state, "all")]
    page, links = paged(
        given, [pull for pull in pulls if given.query.get("base") in (None, pull.base_branch)]
    )
    return json_response(200, [pull.json() for pull in page], links)


@endpoint("repos/get-collaborator-permission-level", "metadata", "read")
def get_permission(repository: Repository, given: Input) -> Response:
    return json_response(200, {"permission": repository.permissions.get(given.path["username"], "none")})


@endpoint("checks/list-for-ref", "checks", "read")
def list_check_runs(repository: Repository, given: Input) -> Response:
    runs = [
        run
        for run in repository.check_runs
        if run.head_sha == given.path["ref"] and given.query.get("check_name", run.name) == run.name
    ]
    if given.query.get("filter", "latest") == "latest":
        runs = list({run.name: run for run in runs}.values())
    page, links = paged(given, runs[::-1])
    listing = {"total_count": len(runs), "check_runs": [_run_json(repository, run) for run in page]}
    return json_response(200, listing, links)


@endpoint("checks/create", "checks", "write")
def create_check_run(repository: Repository, given: Input) -> Response:
    if not repository.has_commit(given.body["head_sha"]):
        raise RefusedError(422, "No such commit")
    run = CheckRun(given.body["name"], given.body["head_sha"], given.body.get("external_id", ""))
    _update_run(run, given.body)
    repository.check_runs.append(run)
    return json_response(201, _run_json(repository, run))


@endpoint("checks/get", "checks", "read")
def get_check_run(repository: Repository, given: Input) -> Response:
    return json_response(200, _run_json(repository, _run(repository, given)))


@endpoint("checks/update", "checks", "write")
def update_check_run(repository: Repository, given: Input) -> Response:
    run = _run(repository, given)
    _update_run(run, given.body)
    return json_response(200, _run_json(repository, run))


@endpoint("issues/list-comments", "pull_requests", "read")
def list_comments(repository: Repository, given: Input) -> Response:
    pull = _pull(repository, given.path["issue_number"])
    page, links = paged(given, pull.comments)
    return json_response(200, [pull.comment_json(comment) for comment in page], links)


@endpoint("issues/create-comment", "pull_requests", "write")
def create_comment(repository: Repository, given: Input) -> Response:
    pull = _pull(repository, given.path["issue_number"])
    if pull.locked:
        raise RefusedError(403, "The conversation is locked")
    comment = Comment(APP_LOGIN, _comment_text(given.body), APP_ID)
    pull.comments.append(comment)
    return json_response(201, pull.comment_json(comment))


@endpoint("issues/update-comment", "pull_requests", "write")
def update_comment(repository: Repository, given: Input) -> Response:
    """As on GitHub, write access is enough to edit anyone's comment."""
    pull, comment = _comment(repository, given, lambda pull: pull.comments)
    comment.body = _comment_text(given.body)
    return json_response(200, pull.comment_json(comment))


@endpoint("reactions/create-for-issue-comment", "pull_requests", "write")
def react(repository: Repository, given: Input) -> Response:
    _, comment = _comment(repository, given, lambda pull: pull.comments)
    if given.body["content"] in comment.reactions:
        return json_response(200, given.body)
    comment.reactions.append(given.body["content"])
    return json_response(201, given.body)


@endpoint("pulls/list-review-comments", "pull_requests", "read")
def list_line_comments(repository: Repository, given: Input) -> Response:
    pull = _pull(repository, given.path["pull_number"])
    page, links = paged(given, pull.line_comments)
    return json_response(200, [pull.line_comment_json(comment) for comment in page], links)


@endpoint("pulls/create-review", "pull_requests", "write")
def create_review(repository: Repository, given: Input) -> Response:
    """One bad anchor refuses the whole review, and is not named."""
    pull, review = _pull(repository, given.path["pull_number"]), given.body
    if pull.locked:
        raise RefusedError(422, "The conversation is locked")
    if review.get("event") != "COMMENT":
        raise RefusedError(422, "The review would stay pending, or would vote")
    _comment_text(review)
    comments = [
        LineComment(APP_LOGIN, _comment_text(each), review["commit_id"], each["path"], each["line"])
        for each in review["comments"]
    ]
    if not all(pull.shows(each.commit, each.path, each.line) for each in comments):
        raise RefusedError(422, "Line could not be resolved")
    pull.line_comments += comments
    return json_response(200, {"id": comments[0].id})


@endpoint("pulls/update-review-comment", "pull_requests", "write")
def update_line_comment(repository: Repository, given: Input) -> Response:
    pull, comment = _comment(repository, given, lambda pull: pull.line_comments)
    comment.body = _comment_text(given.body)
    return json_response(200, pull.line_comment_json(comment))


def _comment(repository: Repository, given: Input, among: Callable[[Pull], list]) -> tuple:
    pairs = ((pull, comment) for pull in repository.pulls.values() for comment in among(pull))
    return _only(pair for pair in pairs if pair[1].id == int(given.path["comment_id"]))


def _run(repository: Repository, given: Input) -> CheckRun:
    return _only(run for run in repository.check_runs if run.id == int(given.path["check_run_id"]))


def _update_run(run: CheckRun, fields: dict) -> None:
    output = fields.get("output", {})
    if output and not output.get("title"):
        raise RefusedError(422, "An output needs a title")
    if any(len(output.get(part, "").encode()) > MAX_SUMMARY_BYTES for part in ("summary", "text")):
        raise RefusedError(422, f"The output is over {MAX_SUMMARY_BYTES} bytes")
    if fields.get("status") == "completed" and "conclusion" not in fields:
        raise RefusedError(422, "A completed run needs a conclusion")
    if run.status == "completed" and "conclusion" not in fields and "status" in fields:
        raise RefusedError(422, "A completed run does not reopen")
    annotations = output.get("annotations", [])
    if len(annotations) > MAX_ANNOTATIONS or any(
        len(each["message"].encode()) > MAX_SUMMARY_BYTES or len(each["title"]) > MAX_ANNOTATION_TITLE
        for each in annotations
    ):
        raise RefusedError(422, "There are too many annotations, or one is too long")
    run.annotations += annotations
    run.details_url = fields.get("details_url", run.details_url)
    run.title = output.get("title", run.title)
    run.summary = output.get("summary", run.summary)
    run.conclusion = fields.get("conclusion", run.conclusion)
    run.status = "completed" if run.conclusion else fields.get("status", run.status)


def _run_json(repository: Repository, run: CheckRun) -> dict:
    return {
        "id": run.id,
        "url": f"{repository.url}/check-runs/{run.id}",
        "name": run.name,
        "head_sha": run.head_sha,
        "external_id": run.external_id,
        "status": run.status,
        "conclusion": run.conclusion,
        "output": {"annotations_count": len(run.annotations)},
        "app": {"id": APP_ID},
    }


def _comment_text(fields: dict) -> str:
    if not fields["body"].strip() or len(fields["body"]) > MAX_COMMENT_CHARACTERS:
        raise RefusedError(422, f"A comment needs 1 to {MAX_COMMENT_CHARACTERS} characters")
    return fields["body"]


def _pull(repository: Repository, number: str) -> Pull:
    return _only(pull for pull in repository.pulls.values() if pull.number == int(number))


def _only(matches: Iterable):
    for match in matches:
        return match
    raise RefusedError(404, "Not Found")


def paged(given: Input, items: list) -> tuple[list, dict[str, str]]:
    size = min(int(given.query.get("per_page", 30)), 100)
    number = int(given.query.get("page", 1))
    following = f'<{given.url}?{urlencode({**given.query, "page": number + 1})}>; rel="next"'
    return items[(number - 1) * size : number * size], {"Link": following} if number * size < len(
        items
    ) else {}

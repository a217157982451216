import json
from urllib.parse import urlencode

import pytest

from bot.github.commands import Command
from bot.github.events import MalformedPayloadError, read_trigger
from bot.github.model import Repository
from bot.github.triggers import (
    BranchMoved,
    CheckCommit,
    CheckMergeGroup,
    CheckPull,
    Commanded,
    Survey,
    Uninstalled,
)

JSON = "application/json"
FORM = "application/x-www-form-urlencoded"
REPOSITORY = Repository(5, "acme/platform", 9)
SHA = "a" * 40
QUEUED = f"gh-readonly-queue/release/1.0/pr-3-{SHA}"
CHECK = Commanded(REPOSITORY, 3, 8, "bob", 60, (Command("check"),))


def payload(action, **fields):
    context = {"installation": {"id": 9}, "repository": {"id": 5, "full_name": "acme/platform"}}
    return json.dumps({"action": action, **context, **fields}, ensure_ascii=False).encode()


def comment(body="/cozy check", user_type="User", action="created", on_pull=True):
    issue = {"number": 3, "pull_request": {}} if on_pull else {"number": 3}
    return payload(
        action,
        issue=issue,
        comment={
            "id": 8,
            "created_at": "1970-01-01T00:01:00Z",
            "body": body,
            "user": {"login": "bob", "type": user_type},
        },
    )


@pytest.mark.parametrize(
    ("event", "body", "trigger"),
    [
        ("pull_request", payload("opened", number=3), CheckPull(REPOSITORY, 3)),
        ("pull_request", payload("reopened", number=3), CheckPull(REPOSITORY, 3)),
        ("pull_request", payload("synchronize", number=3), CheckPull(REPOSITORY, 3, pushed=True)),
        ("pull_request", payload("ready_for_review", number=3), CheckPull(REPOSITORY, 3)),
        ("pull_request", payload("edited", number=3, changes={"base": {}}), CheckPull(REPOSITORY, 3)),
        ("pull_request", payload("edited", number=3, changes={"title": {}}), None),
        ("pull_request", payload("edited", number=3, changes={"body": {}}), CheckPull(REPOSITORY, 3)),
        ("pull_request", payload("labeled", number=3), CheckPull(REPOSITORY, 3)),
        ("pull_request", payload("unlabeled", number=3), CheckPull(REPOSITORY, 3)),
        ("pull_request", payload("closed", number=3), CheckPull(REPOSITORY, 3)),
        ("pull_request", payload("assigned", number=3), None),
        ("push", payload(None, ref="refs/heads/a/b", after=SHA), BranchMoved(REPOSITORY, "a/b", SHA)),
        ("push", payload(None, ref="refs/heads/a", after="0" * 40, deleted=True), None),
        ("push", payload(None, ref="refs/tags/v1", after=SHA), None),
        (
            "merge_group",
            payload(
                "checks_requested",
                merge_group={"head_ref": f"refs/heads/{QUEUED}", "base_sha": SHA, "head_sha": "b" * 40},
            ),
            CheckMergeGroup(REPOSITORY, 3, QUEUED, SHA, "b" * 40),
        ),
        ("merge_group", payload("destroyed"), None),
        ("issue_comment", comment(), CHECK),
        ("issue_comment", comment(body="Looks good"), None),
        ("issue_comment", comment(user_type="Bot"), None),
        ("issue_comment", comment(action="edited"), None),
        ("issue_comment", comment(on_pull=False), None),
        (
            "check_run",
            payload("rerequested", check_run={"head_sha": SHA, "external_id": "3:job"}),
            CheckPull(REPOSITORY, 3),
        ),
        ("check_run", payload("rerequested", check_run={"head_sha": SHA}), CheckCommit(REPOSITORY, SHA)),
        ("check_run", payload("completed"), None),
        ("check_suite", payload("rerequested", check_suite={"head_sha": SHA}), CheckCommit(REPOSITORY, SHA)),
        ("check_suite", payload("requested"), None),
        ("installation", payload("deleted"), Uninstalled(9)),
        ("installation", payload("created"), Survey()),
        ("installation", payload("suspend"), None),
        ("installation_repositories", payload("added", repositories_removed=[]), Survey()),
        (
            "installation_repositories",
            payload("removed", repositories_removed=[{"id": 5}]),
            Uninstalled(9, (5,)),
        ),
        ("ping", b'{"hook_id": 1}', None),
    ],
)
def test_what_an_event_asks_for(event, body, trigger):
    assert read_trigger(event, JSON, body) == trigger


def test_a_form_reads_like_json():
    body = urlencode({"payload": comment("Grüße & 100% +1\n/cozy check")}).encode()
    assert read_trigger("issue_comment", f"{FORM}; charset=utf-8", body) == CHECK


@pytest.mark.parametrize(
    ("content_type", "body", "cause"),
    [
        (JSON, b"", "truncated"),
        (JSON, b"{nonsense}", "JSON is malformed"),
        (JSON, b"[]", "Expected `object`"),
        (JSON, b'{"action": "\xff"}', "utf-8"),
        pytest.param(JSON, b'{"a":' + b"[" * 200_000, "malformed", id="deeply-nested"),
        (JSON, b'{"action": "opened"}', "`installation`"),
        (JSON, payload("opened", number="3"), r"\$\.number"),
        (JSON, payload("opened", number=3, repository={"id": 5, "full_name": "acme/.."}), "full_name"),
        (FORM, b"other=1", "`payload`"),
        ("text/plain", b"{}", "Content-Type"),
    ],
)
def test_a_malformed_payload_names_the_cause(content_type, body, cause):
    with pytest.raises(MalformedPayloadError, match=cause):
        read_trigger("pull_request", content_type, body)

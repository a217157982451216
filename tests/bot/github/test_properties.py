"""Seeded properties of the parsers for comments and payloads."""

import json
from urllib.parse import urlencode

import msgspec
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.github.commands import MOST_COMMANDS, Command, commands
from bot.github.events import MalformedPayloadError, read_trigger
from bot.github.triggers import Trigger

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
SHA = "a" * 40
PIECES = (
    "/cozy",
    "/COZY check",
    " waive ",
    "x",
    " ",
    "\t",
    "\n",
    "\r\n",
    "\n\n",
    ">",
    "```",
    "`",
    "<p>",
    "- ",
    "\0",
    "é",
)
comments = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join)
words = st.text("abcxyz-/", min_size=1, max_size=8)
values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.sampled_from([2**31, 2**63, SHA, "0001-01-01T00:00:00"])
    | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(words, inner, max_size=2),
    max_leaves=3,
)
COMMENT = {
    "id": 8,
    "created_at": "2026-01-01T00:00:00Z",
    "body": "/cozy check",
    "user": {"login": "b", "type": "User"},
}
EVENTS = {
    "pull_request": {"action": "edited", "number": 3, "changes": {"base": {}}},
    "issue_comment": {"action": "created", "issue": {"number": 3, "pull_request": {}}, "comment": COMMENT},
    "check_run": {"action": "rerequested", "check_run": {"head_sha": SHA, "external_id": "3:job"}},
    "check_suite": {"action": "rerequested", "check_suite": {"head_sha": SHA}},
    "merge_group": {
        "action": "checks_requested",
        "merge_group": {"head_ref": f"refs/heads/q/pr-3-{SHA}", "base_sha": SHA, "head_sha": SHA},
    },
    "push": {"ref": "refs/heads/main", "after": SHA},
    "installation_repositories": {"action": "removed", "repositories_removed": [{"id": 5}]},
}
CONTEXT = {"installation": {"id": 9}, "repository": {"id": 5, "full_name": "acme/platform"}}


@seeded
@given(comments)
def test_any_comment_gives_a_few_distinct_one_line_commands(comment):
    found = commands(comment)

    assert len(set(found)) == len(found) <= MOST_COMMANDS
    assert all(name and not {"\n", "\r"} & set(name + argument) for name, argument in found)
    clean = comment.replace("\r", "").removeprefix("\N{BYTE ORDER MARK}")
    assert commands("\N{BYTE ORDER MARK}" + clean.replace("\n", "\r\n")) == commands(clean)


@seeded
@given(comments)
def test_nothing_that_is_quoted_is_a_command(comment):
    lines = comment.replace("\r", "\n").split("\n")
    fence = "`" * (len(comment) + 3)

    assert commands("\n".join(f"> {line}" for line in lines)) == ()
    assert commands(f"{fence}\n{comment}\n{fence}") == ()


@seeded
@given(words, st.lists(words, max_size=3).map(" ".join), comments)
def test_a_command_on_the_first_line_is_heard_whatever_follows(name, argument, rest):
    assert commands(f"/cozy {name.upper()} {argument}\n\n{rest}")[0] == Command(name, argument)


def damaged(draw, node):
    """With one value, at any depth, replaced or left out."""
    if not isinstance(node, dict) or not node or draw(st.integers(0, 5)) == 5:
        return draw(values)
    key = draw(st.sampled_from(sorted(node)))
    others = {name: value for name, value in node.items() if name != key}
    return others if draw(st.integers(0, 5)) == 5 else others | {key: damaged(draw, node[key])}


def read(event, content_type, body):
    try:
        return read_trigger(event, content_type, body)
    except MalformedPayloadError as error:
        return str(error)


@settings(seeded, max_examples=300)
@given(st.sampled_from(sorted(EVENTS)), st.data())
def test_a_damaged_payload_is_refused_or_gives_a_job_that_can_be_stored(event, data):
    document = json.dumps(damaged(data.draw, CONTEXT | EVENTS[event]))

    outcome = read(event, "application/json", document.encode())

    assert outcome == read(
        event, "application/x-www-form-urlencoded", urlencode({"payload": document}).encode()
    )
    if isinstance(outcome, Trigger):
        assert msgspec.json.decode(msgspec.json.encode(outcome), type=Trigger) == outcome
        assert 0 < getattr(outcome, "number", 1) < 2**31


@seeded
@given(st.sampled_from(sorted(EVENTS)), st.integers(0, 100), st.binary(max_size=4))
def test_a_payload_that_is_cut_short_is_refused(event, length, tail):
    body = json.dumps(CONTEXT | EVENTS[event]).encode()[:length] + tail

    assert not isinstance(read(event, "application/json", body), Trigger)

"""What one account, repository or chart can do to the others, and where a token can go."""

import json
import os
import shutil
import sqlite3
from base64 import b64encode
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from bot.github.app import App
from bot.github.host import Host
from bot.render.helm import find_helm
from bot.server.queue import LANES
from bot.server.roster import Owners
from tests.loopback.auth import APP_ID, INSTALLATION_ID, private_key
from tests.loopback.github import GIT, LoopbackGitHub
from tests.loopback.server import Server


def stored_about(server, repository):
    """The tables that mention it."""
    with closing(sqlite3.connect(server.data_dir / "jobs.sqlite")) as database:
        rows = [line for line in database.iterdump() if line.startswith("INSERT")]
    signs = f"({repository.id},", f"',{repository.id},", f"'{repository.id}/", repository.full_name
    return {row.split('"')[1] for row in rows if any(sign in row for sign in signs)}


def test_by_default_only_the_apps_owner_is_served(server, github, hosted, platform):
    foreign = github.add_repository("stranger/platform", platform.path)

    with pytest.raises(httpx.HTTPStatusError, match="403"):
        foreign.open_pull("add_edge")
    # As if it had been accepted before the server knew its owner.
    repository = {"id": foreign.id, "full_name": foreign.full_name, "installation_id": INSTALLATION_ID}
    server.store_job({"kind": "pull", "repository": repository, "number": 1})
    server.wait_until_idle()

    assert github.calls == []


@pytest.mark.parametrize(
    ("named", "served"), [((), ["ACME"]), (("other",), ["other"]), (("*",), ["ACME", "other", "acme-2"])]
)
def test_named_owners_replace_the_default(github, named, served):
    owners = Owners(App(APP_ID, private_key(), Host(github.api_url)), frozenset(named))

    assert [each for each in ("ACME", "other", "acme-2") if owners.allow(each)] == served


def test_repositories_share_nothing_and_an_uninstall_deletes_all_of_one(
    server, github, hosted, platform, commit
):
    private = commit(lambda sample: sample.depend("certs", on="backup"))
    other = github.add_repository("acme/other", platform.path)
    other.permissions["will"] = "write"
    gone = other.open_pull(private)
    server.wait_until_idle()
    gone.comment("will", "/cozy waive graph/missing-package Fine.")
    server.wait_until_idle()
    misses = server.metric("cozybot_render_cache_total", result="miss")

    # A commit that only the other repository's mirror has.
    with github.delayed_webhooks():
        pull = hosted.open_pull("add_edge")
        pull.enqueue("add_edge", base=private)
    for delivery in github.deliveries[-2:]:
        github.send(delivery)
    server.wait_until_idle()
    assert any(f"There is no commit '{private}'" in run.summary for run in hosted.check_runs)
    assert server.metric("cozybot_render_cache_total", result="miss") > misses
    assert {"cozybot_waivers", "cozybot_reports", "workflow_status"} <= stored_about(server, other)

    github.uninstall(other)
    server.wait_until_idle()
    assert stored_about(server, other) == set()
    assert [(server.data_dir / f"repositories/{each.id}").exists() for each in (other, hosted)] == [
        False,
        True,
    ]
    assert server.http.get(gone.checks[0].details_url).status_code == 404

    with github.delayed_webhooks():
        github.uninstall(hosted)
    server.store_job({"kind": "survey"})
    server.wait_until_idle()
    assert stored_about(server, hosted) == set()


def test_names_that_look_like_options_are_only_names(server, hosted, commit):
    def change(sample):
        for name in ("--output=planted", "-rf", "packages/system/dashboard/templates/--post-renderer=x.yaml"):
            sample.write(name, "# Nothing.\n")

    pull = hosted.open_pull(commit(change), base="main", base_branch="--upload-pack=false")
    pull.comment("alice", "/cozy backport --upload-pack=false")
    server.wait_until_idle()

    assert pull.conclusions == ["success"]
    assert "There is no branch" in pull.replies[0].body
    assert list(server.data_dir.rglob("planted")) == []


def test_a_chart_past_a_limit_fails_its_own_check_while_another_goes_on(server, hosted, commit):
    endless = '{{ range until 100000 }}{{ range until 100000 }}{{ repeat 100000 "x" }}{{ end }}{{ end }}'
    greedy = hosted.open_pull(commit(lambda sample: sample.template("dashboard", "endless.yaml", endless)))
    sound = hosted.open_pull("edit_readme")
    server.wait_until_idle()

    assert (greedy.conclusions, sound.conclusions) == (["failure"], ["success"])
    assert "render/limit" in greedy.checks[0].summary


def test_a_long_backlog_does_not_starve_another_repository(server, github, hosted, platform):
    quiet = github.add_repository("acme/quiet", platform.path)
    with github.delayed_webhooks():
        pull = quiet.open_pull("edit_readme")
    opened = github.deliveries[-1]
    backlog = 16 * LANES
    # No such pull requests exist, so each job is one call.
    with github.delayed_webhooks():
        for number in range(1, backlog + 1):
            hosted.announce("pull_request", "opened", number=number)
    with github.hold("pulls/get", times=4) as full:
        for delivery in (*github.deliveries[-backlog:], opened):
            github.send(delivery)
        assert full.wait(30)
    server.wait_for(lambda: pull.checks)

    assert server.metric("cozybot_queue_depth", state="waiting") > 0
    github.uninstall(hosted)


def test_no_credential_reaches_a_command_line_a_file_the_log_or_helm(tmp_path, platform):
    for name, program in (("git", shutil.which("git")), ("helm", find_helm())):
        record = f'echo "{name} $*" >>{tmp_path}/arguments' + (
            f"; env >>{tmp_path}/helm.env" * (name == "helm")
        )
        (tmp_path / name).write_text(f'#!/bin/sh\n{record}\nexec {program} "$@"\n')
        (tmp_path / name).chmod(0o755)
    spies = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "COZYBOT_HELM": str(tmp_path / "helm")}

    with (
        LoopbackGitHub(tmp_path / "github") as github,
        Server(github, tmp_path / "server", **spies) as server,
    ):
        github.fail(GIT, 500)
        github.fail("checks/update", 401)
        pull = github.add_repository("acme/platform", platform.path).open_pull("add_edge")
        server.wait_until_idle()
        workers = [Path(f"/proc/{each}/environ").read_bytes() for each in server.workers()]

    files = [tmp_path / "arguments", tmp_path / "helm.env", *filter(Path.is_file, server.data_dir.rglob("*"))]
    written = b"".join([server.log.encode(), *workers, *map(Path.read_bytes, files)])
    tokens = [token.encode() for token in github.tokens.issued]
    secrets = [
        github.app.webhook_secret.encode(),
        *tokens,
        *(b64encode(b"x-access-token:" + each) for each in tokens),
    ]
    assert (pull.conclusions, len(workers)) == (["success"], 1)
    assert all(sign in written for sign in (b" fetch ", b"helm template", b"HELM_NO_PLUGINS"))
    assert [secret for secret in secrets if secret in written] == []
    for grant in github.tokens.issued.values():
        assert grant.permissions == {"metadata": "read"} or grant.repository_ids == [pull.repository.id]

    lines = [json.loads(line) for line in server.log.splitlines()]
    about_pull = [line for line in lines if line.get("delivery") == github.deliveries[0].id]
    assert {(line["repository"], line["pull"]) for line in about_pull} == {("acme/platform", 1)}
    assert about_pull[-1]["message"] == f"check run {pull.checks[0].id}: success"

"""The check run's link, and the database that several servers share."""

import sqlite3
from contextlib import closing

import pytest

from bot.errors import CozybotError
from bot.server.database import SCHEMA_VERSION, Database
from tests.loopback.github import LoopbackGitHub
from tests.loopback.postgres import postgres
from tests.loopback.server import Server


def test_the_check_links_to_a_page_that_only_its_address_opens(server, hosted):
    pull = hosted.open_pull("depend_on_optional")
    server.wait_until_idle()
    pull.rerun_check()
    server.wait_until_idle()
    link, other = (run.details_url for run in pull.checks)

    page = server.http.get(link)

    assert (page.status_code, page.headers["Referrer-Policy"]) == (200, "no-referrer")
    assert "acme.backup" in page.text
    assert link != other
    assert link in pull.checks[0].summary
    assert link.rpartition("/")[2] not in server.log + pull.reviews[0].body
    assert [server.http.get(wrong).status_code for wrong in (link[:-1], f"{link}%00")] == [404, 404]


def test_on_postgresql_another_machine_knows_the_waivers_and_serves_the_link_until_it_expires(
    tmp_path, platform
):
    with postgres() as url, LoopbackGitHub(tmp_path / "github") as github:
        hosted = github.add_repository("acme/platform", platform.path)
        hosted.permissions["will"] = "write"
        settings = {"COZYBOT_DATABASE_URL": url, "COZYBOT_PUBLIC_URL": "https://cozybot.example.com/"}
        with Server(github, tmp_path / "one", **settings) as server:
            pull = hosted.open_pull("depend_on_optional")
            server.wait_until_idle()
            pull.comment("will", "/cozy waive graph/missing-package It is enabled everywhere.")
            server.wait_until_idle()

        with Server(github, tmp_path / "two", **settings, COZYBOT_REPORT_DAYS="1e-9") as server:
            pull.rerun_check()
            server.wait_until_idle()
            kept, expired = (
                run.details_url.removeprefix("https://cozybot.example.com") for run in pull.checks[1:]
            )

            assert pull.conclusions == ["failure", "success", "success"]
            assert "It is enabled everywhere." in server.http.get(kept).text
            assert server.http.get(expired).status_code == 404


def test_a_database_of_a_newer_version_is_refused(tmp_path):
    file = tmp_path / "jobs.sqlite"
    Database(f"sqlite:///{file}")
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("UPDATE cozybot_schema SET version = version + 1")

    with pytest.raises(CozybotError, match=f"schema is version {SCHEMA_VERSION + 1}"):
        Database(f"sqlite:///{file}")

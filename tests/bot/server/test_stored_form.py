"""What version 1 stores must open in every later release. Add to these examples, and never change them."""

import sqlite3
from contextlib import closing
from typing import get_args

import msgspec
import pytest

from bot.errors import CozybotError
from bot.github.commands import Command
from bot.github.model import Repository
from bot.github.triggers import (
    BranchMoved,
    CatchUp,
    CheckCommit,
    CheckMergeGroup,
    CheckPull,
    Commanded,
    Survey,
    Trigger,
    Uninstalled,
)
from bot.server.database import SCHEMA_VERSION, Database
from bot.server.queue import Job

REPOSITORY = Repository(5, "acme/platform", 9)
OF = '"repository": {"id": 5, "full_name": "acme/platform", "installation_id": 9}'
TRIGGERS = {
    f'"pull", {OF}, "number": 3, "only_if_changed": true, "pushed": true': CheckPull(
        REPOSITORY, 3, True, True
    ),
    f'"commit", {OF}, "sha": "a"': CheckCommit(REPOSITORY, "a"),
    f'"merge-group", {OF}, "number": 3, "branch": "q", "base": "a", "head": "b"': CheckMergeGroup(
        REPOSITORY, 3, "q", "a", "b"
    ),
    f'"branch", {OF}, "branch": "main", "tip": "a"': BranchMoved(REPOSITORY, "main", "a"),
    f'"branch", {OF}, "branch": "main", "tip": "a", "is_default": true': BranchMoved(
        REPOSITORY, "main", "a", True
    ),
    f'"comment", {OF}, "number": 3, "comment_id": 8, "commenter": "bob", "written_at": 60, '
    '"commands": [["waive", "x y"]]': Commanded(REPOSITORY, 3, 8, "bob", 60, (Command("waive", "x y"),)),
    f'"catch-up", {OF}': CatchUp(REPOSITORY),
    '"survey"': Survey(),
    '"uninstalled", "installation_id": 9, "repository_ids": [5]': Uninstalled(9, (5,)),
}
COLUMNS = {
    "cozybot_approvals": "repository number head",
    "cozybot_backports": "repository number branch",
    "cozybot_commands": "repository comment login written_at",
    "cozybot_pulls": "repository number is_open head head_seen_at base_branch noted_at "
    "settled base outcome findings",
    "cozybot_reports": "token repository expires_at gzipped",
    "cozybot_repositories": "id full_name installation",
    "cozybot_schema": "version",
    "cozybot_servers": "id beat",
    "cozybot_waivers": "repository number fingerprint login reason",
}


def test_every_kind_of_job_reads_as_it_was_stored():
    for text, trigger in TRIGGERS.items():
        document = (
            f'{{"id": "d", "trigger": {{"kind": {text}}}, "accepted_at": 1.5, "attempt": 2, "version": 1}}'
        )
        assert msgspec.json.decode(document, type=Job) == Job("d", trigger, 1.5, 2)
    assert set(map(type, TRIGGERS.values())) == set(get_args(Trigger))


def test_the_tables_do_not_change_without_a_new_version(tmp_path):
    Database(f"sqlite:///{tmp_path}/jobs.sqlite")

    with closing(sqlite3.connect(tmp_path / "jobs.sqlite")) as connection:
        tables = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        columns = {
            table: " ".join(row[1] for row in connection.execute(f"PRAGMA table_info({table})"))
            for (table,) in tables
        }
    assert (SCHEMA_VERSION, columns) == (1, COLUMNS)


def test_a_database_of_a_newer_version_is_refused(tmp_path):
    file = tmp_path / "jobs.sqlite"
    Database(f"sqlite:///{file}")
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("UPDATE cozybot_schema SET version = version + 1")

    with pytest.raises(CozybotError, match=f"schema is version {SCHEMA_VERSION + 1}"):
        Database(f"sqlite:///{file}")

"""Whatever the server keeps has a bound."""

import gzip
import os
import time
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from bot.github.app import App
from bot.github.errors import TransientError
from bot.github.host import Host
from bot.github.model import PullRequest, Repository
from bot.server import ledger, pages, storage
from bot.server.database import Database
from bot.server.judge import Judge
from bot.server.queue import Queue
from rules.report import Waiver
from tests.loopback.auth import APP_ID, INSTALLATION_ID, private_key

ONE, TWO, THREE = (Repository(each, f"acme/{each}", 9) for each in (1, 2, 3))


@pytest.fixture
def database(tmp_path):
    return Database(f"sqlite:///{tmp_path}/jobs.sqlite")


def test_the_repository_that_was_used_longest_ago_goes_first_unless_it_is_in_use(tmp_path, monkeypatch):
    with storage.claim_storage(tmp_path, most_bytes=250_000) as folder, folder.using(ONE):
        for repository in (ONE, TWO, THREE):
            folder.cache(repository).mkdir(parents=True)
            (folder.cache(repository) / "entry").write_bytes(os.urandom(100_000))
            os.utime(folder.cache(repository).parent, (repository.id, repository.id))
        folder.prune()
        assert sorted(folder.repository_ids()) == [1, 3]

        monkeypatch.setattr(storage, "SPARE_BYTES", 2**70)
        folder.prune()
        assert (folder.repository_ids(), list(folder.scratch.iterdir())) == ([1], [])


def test_a_check_that_fills_the_disk_makes_room_and_is_tried_again(
    github, platform, database, tmp_path, monkeypatch
):
    hosted = github.add_repository("acme/full", platform.path)
    with github.delayed_webhooks():
        hosted.open_pull("edit_readme")
        app, repository = (
            App(APP_ID, private_key(), Host(github.api_url)),
            Repository(hosted.id, "acme/full", INSTALLATION_ID),
        )
        with app.client(repository) as client:
            pull = client.pull(1)
        filling = SimpleNamespace(run=lambda *_: Path("/dev/full").write_text("x"))
        monkeypatch.setattr(storage, "SPARE_BYTES", 2**70)

        with storage.claim_storage(tmp_path, most_bytes=10**9) as folder:
            folder.cache(ONE).mkdir(parents=True)
            with pytest.raises(TransientError, match="No space left"):
                Judge(app, folder, ledger.Ledger(database), None, filling, ()).pull(repository, pull)
            assert folder.repository_ids() == []
        github.uninstall(hosted)


def test_a_repository_keeps_only_its_newest_reports(database, monkeypatch):
    monkeypatch.setattr(pages, "MOST_PER_REPOSITORY", 2)
    store = pages.Pages(database, None, "https://cozybot.example.com", timedelta(days=1))
    links = [store.publish(each, gzip.compress(b"page")) for each in (TWO, ONE, ONE, ONE)]

    store.prune()

    assert [store.read(link.rpartition("/")[2]) for link in links] == [b"page", None, b"page", b"page"]


def test_a_pull_request_is_forgotten_long_after_it_closed(database, monkeypatch):
    book = ledger.Ledger(database)
    pull = PullRequest(
        **dict.fromkeys(("author", "base_branch", "default_branch", "head", "clone_url", "description"), "x"),
        number=1,
        is_open=True,
        is_fork=False,
        labels=(),
    )
    entries = book.of(ONE, 1), book.of(ONE, 2)
    for entry, is_open in zip(entries, (True, False), strict=True):
        entry.note(replace(pull, is_open=is_open))
        entry.waive(Waiver("fingerprint", "will", "Fine."))

    book.prune()
    assert all(entry.waivers() for entry in entries)
    later = time.time() + ledger.KEEP_CLOSED_SECONDS + 2
    monkeypatch.setattr(time, "time", lambda: later)
    book.prune()
    assert [(bool(entry.seen()), len(entry.waivers())) for entry in entries] == [(True, 1), (False, 0)]


def test_only_finished_jobs_past_the_history_are_deleted(server, github, hosted):
    shared = Database(f"sqlite:///{server.data_dir}/jobs.sqlite")

    def statuses(history):
        Queue(shared, "pruner").prune(history)
        with shared.transaction() as connection:
            return set(connection.exec_driver_sql("SELECT status FROM workflow_status").scalars())

    with github.hold("pulls/get") as started:
        hosted.open_pull("edit_readme")
        assert started.wait(30)
        assert {"SUCCESS", "PENDING"} <= statuses(timedelta(days=1))
        assert statuses(timedelta()) == {"PENDING"}

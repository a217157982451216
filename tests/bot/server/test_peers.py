"""Separate servers on one real PostgreSQL."""

import shutil
import signal

from tests.loopback.github import LoopbackGitHub
from tests.loopback.server import Server
from tests.peers.postgres import postgres

PUBLIC = "https://cozybot.example.com"


def test_a_server_takes_over_the_jobs_waivers_and_links_of_one_that_is_gone(tmp_path, platform):
    with postgres() as url, LoopbackGitHub(tmp_path / "github") as github:
        hosted = github.add_repository("acme/platform", platform.path)
        hosted.permissions["will"] = "write"
        settings = {
            "COZYBOT_DATABASE_URL": url,
            "COZYBOT_PUBLIC_URL": f"{PUBLIC}/",
            "COZYBOT_TAKEOVER_SECONDS": "3",
        }
        two = Server(github, tmp_path / "two", **settings, COZYBOT_REPORT_DAYS="1e-9")
        with Server(github, tmp_path / "one", **settings) as one:
            pull = hosted.open_pull("depend_on_optional")
            one.wait_until_idle()
            try:
                with github.hold("checks/create") as started:
                    pull.comment("will", "/cozy waive graph/missing-package It is enabled everywhere.")
                    assert started.wait(60)
                    one.process.send_signal(signal.SIGSTOP)
                two.start()
                two.wait_until_idle()
                assert two.metric("cozybot_jobs_taken_over_total") >= 1
                assert pull.conclusions == ["failure", "success"]

                # It was only stalled, and wakes in the middle of a job that is no longer its own.
                github.calls.clear()
                one.process.send_signal(signal.SIGCONT)
                one.wait_for(lambda: "taken over" in one.log)
                assert github.calls == []

                one.kill()
                shutil.rmtree(one.data_dir)
                kept, expired = (run.details_url.removeprefix(PUBLIC) for run in pull.checks)
                assert "acme.backup" in two.http.get(kept).text
                assert two.http.get(expired).status_code == 404

                github.uninstall()
                two.wait_until_idle()
                assert two.http.get(kept).status_code == 404
                assert "a chore failed" not in two.log
            finally:
                two.kill()

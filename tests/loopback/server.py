"""Runs the real `cozybot serve` as a process, as the App of a loopback GitHub."""

import os
import re
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

import httpx
from dbos import DBOSClient, WorkflowSerializationFormat
from prometheus_client.parser import text_string_to_metric_families

from tests.loopback.auth import APP_ID, private_key
from tests.loopback.github import LoopbackGitHub

COZYBOT = Path(sys.executable).with_name("cozybot")


class Server:
    """`settings` are environment variables, and replace the ones that are worked out here."""

    def __init__(self, github: LoopbackGitHub, folder: Path, **settings: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        key_file = folder / "app.pem"
        key_file.write_text(private_key())
        self.data_dir = folder / "data"
        self.environment = {
            **os.environ,
            "PYTHONPATH": str(Path(__file__).parents[2]),
            "NO_PROXY": "127.0.0.1",
            "COZYBOT_APP_ID": str(APP_ID),
            "COZYBOT_PRIVATE_KEY_FILE": str(key_file),
            "COZYBOT_WEBHOOK_SECRET": github.app.webhook_secret,
            "COZYBOT_GITHUB_URL": github.api_url,
            "COZYBOT_DATA_DIR": str(self.data_dir),
            **dict.fromkeys(("COZYBOT_DATABASE_URL", "COZYBOT_ENV_FILE", "COZYBOT_PUBLIC_URL"), ""),
            **settings,
        }
        self.process: subprocess.Popen | None = None
        self._github = github
        self._log_file = folder / "server.log"

    def __enter__(self) -> "Server":
        self.start()
        self.wait_until_idle()  # Or its first catch-up would race with what the caller does next.
        return self

    def __exit__(self, *_) -> None:
        self.kill()

    @property
    def log(self) -> str:
        """The output since the last start."""
        return self._log_file.read_text()

    def start(self) -> None:
        with self._log_file.open("w") as log:
            self.process = subprocess.Popen(
                [COZYBOT, "serve", "--host", "127.0.0.1", "--port", "0"],
                env=self.environment,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.http = httpx.Client(trust_env=False, timeout=30)
        try:
            self.port = int(self.wait_for(lambda: re.search(r"listening on \S+ port (\d+)", self.log))[1])
        except BaseException:
            self.kill()
            raise
        self.http.base_url = f"http://127.0.0.1:{self.port}"
        self._github.app.webhook_url = f"http://127.0.0.1:{self.port}/webhook"

    def kill(self) -> None:
        """`kill -9`, for the server and whatever it has started."""
        if self.process is None:
            return
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        self.http.close()

    def workers(self) -> list[int]:
        """The ids of its worker processes."""
        found = []
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                parent = int((folder / "stat").read_text().rpartition(") ")[2].split()[1])
                if parent == self.process.pid and b"bot.server.worker" in (folder / "cmdline").read_bytes():
                    found.append(int(folder.name))
        return found

    def metric(self, name: str, **labels: str) -> float:
        """The sum over the samples that have these labels."""
        lines = [line for line in self.http.get("/metrics").text.splitlines() if line.startswith(name)]
        samples = [
            each for family in text_string_to_metric_families("\n".join(lines)) for each in family.samples
        ]
        return sum(
            each.value for each in samples if each.name == name and labels.items() <= each.labels.items()
        )

    def store_job(self, trigger: dict, attempt: int = 0) -> None:
        """Leave a job in the SQLite database as version 1 of the stored form has it. Do not update this."""
        name = str(uuid4())
        job = {"id": name, "trigger": trigger, "accepted_at": time.time(), "attempt": attempt, "version": 1}
        options = {
            "workflow_name": "job",
            "app_version": "1",
            "queue_name": "reviews",
            "queue_partition_key": name,
        }
        client = DBOSClient(
            system_database_url=f"sqlite:///{self.data_dir}/jobs.sqlite", application_name="cozybot"
        )
        client.enqueue(options | {"serialization_type": WorkflowSerializationFormat.PORTABLE}, job)
        client.destroy()

    def wait_until_idle(self, seconds: float = 120) -> None:
        """Return when every accepted webhook has been dealt with."""
        self.wait_for(lambda: not self.metric("cozybot_queue_depth"), seconds)

    def wait_for(self, condition: Callable, seconds: float = 60):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The server exited, or took over {seconds} s. Its log:\n{self.log}")
            time.sleep(0.1)
        return result

"""Runs Helm with a clean environment, and limits on time, memory and output."""

import os
import re
import shutil
import signal
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bot.errors import CozybotError, LimitError
from bot.tools import installed
from rules.model.release import ReleaseKey

HELM_VERSION = "4.2.0"


@dataclass(frozen=True)
class Limits:
    cpu_seconds: int = 15
    wall_seconds: int = 25
    memory_megabytes: int = 1024
    output_megabytes: int = 32


LIMITS = Limits()


class Outcome(NamedTuple):
    # Rendered text by Helm's name for the template.
    files: dict[str, bytes]
    error: str | None = None
    # After an error, what Helm printed of the output that it could not parse.
    printed: str = ""


def find_helm(*, offline: bool = False) -> Path:
    if named := os.environ.get("COZYBOT_HELM"):
        if not (found := shutil.which(named)):
            raise CozybotError(f"COZYBOT_HELM is {named}, which is not a program.")
        return Path(found).absolute()
    return installed("kubernetes-helm", HELM_VERSION, offline=offline) / "helm"


@dataclass(frozen=True)
class Helm:
    binary: Path
    limits: Limits = field(default_factory=lambda: LIMITS)

    @property
    def identity(self) -> str:
        status = self.binary.stat()
        return f"{self.binary.resolve()} {status.st_size} {status.st_mtime_ns}"

    def template(
        self,
        release: ReleaseKey,
        archive: bytes,
        values: bytes,
        cluster: str,
        options: Sequence[str],
        zone: str,
    ) -> Outcome:
        with TemporaryDirectory(prefix="cozybot-helm-") as folder:
            scratch = Path(folder)
            (scratch / "chart.tgz").write_bytes(archive)
            (scratch / "values.json").write_bytes(values)
            arguments = [
                *("template", "--dry-run=server", "--include-crds", "--skip-tests", "--values=values.json"),
                # With the output in files, Helm has no manifest left to check against the cluster.
                *("--output-dir=out", "--disable-openapi-validation"),
                *(f"--namespace={release.namespace}", *options, "--", release.name, "./chart.tgz"),
            ]
            environment = {
                "HOME": folder,
                "TZ": zone,
                "HELM_KUBEAPISERVER": cluster,
                "HELM_QPS": "1000",
                "HELM_BURST_LIMIT": "1000",
                "HELM_NO_PLUGINS": "1",
                "KUBECACHEDIR": os.devnull,
                # Should Helm try the network after all, it gets no further than the simulated cluster.
                "HTTP_PROXY": cluster,
                "HTTPS_PROXY": cluster,
                # Renders are short and run side by side, so collecting garbage early only costs time.
                "GOMAXPROCS": "1",
                "GOGC": "400",
                "GOMEMLIMIT": f"{self.limits.memory_megabytes // 2}MiB",
            }
            status = self._run(arguments, environment, scratch)
            return self._failure(status, scratch) if status else Outcome(self._output(scratch / "out"))

    def _run(self, arguments: list[str], environment: dict[str, str], scratch: Path) -> int:
        limits = self.limits
        # The shell sets the limits, so that they hold even if cozybot is killed.
        confine = (
            f"ulimit -c 0; ulimit -t {limits.cpu_seconds}; ulimit -d {limits.memory_megabytes * 1024}; "
            f'ulimit -f {limits.output_megabytes * 2048}; exec "$@" 2>stderr 3>&1 >stdout'
        )
        command = ["/bin/sh", "-c", confine, "helm", str(self.binary), *arguments]
        try:
            # The pipe carries nothing. It closes as Helm ends, which is noticed sooner than by polling.
            return subprocess.run(
                command,
                cwd=scratch,
                env=environment,
                input=b"",
                capture_output=True,
                timeout=limits.wall_seconds,
            ).returncode
        except subprocess.TimeoutExpired:
            raise LimitError(f"Helm took over {limits.wall_seconds} s") from None

    def _output(self, folder: Path) -> dict[str, bytes]:
        paths = sorted(Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
        if sum(path.stat().st_size for path in paths) > self.limits.output_megabytes * 2**20:
            raise self._too_much_output()
        return {str(path.relative_to(folder)): path.read_bytes() for path in paths}

    def _failure(self, status: int, scratch: Path) -> Outcome:
        log = (scratch / "stderr").read_text(errors="replace")
        _, found, error = f"\n{log}".partition("\nError: ")
        if status in (-signal.SIGKILL, -signal.SIGXCPU):
            raise LimitError(f"Helm took over {self.limits.cpu_seconds} s of processor time")
        if status == -signal.SIGXFSZ or re.match(r"write .*: file too large", error):
            raise self._too_much_output()
        if not found and any(sign in log for sign in ("out of memory", "cannot allocate", "stack overflow")):
            raise LimitError(f"Helm needed over {self.limits.memory_megabytes} MB of memory")
        if not found:
            raise CozybotError(f"{self.binary} ended with status {status}: {log.strip()[:300]}")
        return Outcome({}, error.strip(), (scratch / "stdout").read_text(errors="replace"))

    def _too_much_output(self) -> LimitError:
        return LimitError(f"it renders over {self.limits.output_megabytes} MB")

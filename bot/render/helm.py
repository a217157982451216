"""Finds Helm and runs it."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from msgspec import Struct

from bot import confined
from bot.confined import Ended, Stopwatch, run_confined
from bot.errors import CozybotError
from bot.tools import program
from rules.model.release import ReleaseKey

# The one in helm-controller 1.5. Helm 4.2 differs: it ignores a null over a subchart's default.
HELM_VERSION = "4.1.1"


# These errors are the machine's, so they must be neither blamed on a chart nor cached.
_TROUBLE = re.compile(
    r"(write|open|mkdir|close) \S+: (no space left|disk quota|too many open|input/output)"
    r"|cluster reachability check failed|could not get (server version|apiVersions)"
)


class Outcome(NamedTuple):
    # Rendered text by Helm's name for the template.
    files: dict[str, bytes]
    error: str | None = None
    # After an error, what Helm printed of the output that it could not parse.
    printed: str = ""


def find_helm(*, offline: bool = False) -> Path:
    return program("helm", "kubernetes-helm", HELM_VERSION, offline=offline)


class Helm(Struct, frozen=True):
    binary: Path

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
        watch: Stopwatch,
    ) -> Outcome:
        with TemporaryDirectory(prefix="cozybot-helm-") as folder:
            scratch = Path(folder)
            (scratch / "chart.tgz").write_bytes(archive)
            (scratch / "values.json").write_bytes(values)
            (scratch / "out/in").mkdir(parents=True)
            arguments = [
                *("template", "--include-crds", "--skip-tests", "--values=values.json"),
                # With the output in files, Helm has no manifest left to check against the cluster.
                *("--output-dir=out/in", "--disable-openapi-validation"),
                *(f"--namespace={release.namespace}", *options, "--", release.name, "./chart.tgz"),
            ]
            environment = {
                "TZ": zone,
                # A third of Helm's start goes to loading kubectl's help texts. This language has few.
                "LANG": "ko_KR.UTF-8",
                # Helm has a profiler built in, which would sample its allocations.
                "GODEBUG": "memprofilerate=0",
                "HELM_KUBEAPISERVER": cluster,
                "HELM_QPS": "1000",
                "HELM_BURST_LIMIT": "1000",
                "HELM_NO_PLUGINS": "1",
                "KUBECACHEDIR": os.devnull,
                # Should Helm try the network after all, it gets no further than the simulated cluster.
                "HTTP_PROXY": cluster,
                "HTTPS_PROXY": cluster,
            }
            ended = run_confined("Helm", [str(self.binary), *arguments], scratch, environment)
            watch.check(ended.cpu_seconds)
            return self._failure(ended, cluster) if ended.status else Outcome(_output(scratch / "out"))

    def _failure(self, ended: Ended, cluster: str) -> Outcome:
        _, found, error = f"\n{ended.stderr}".partition("\nError: ")
        if re.match(r"write .*: file too large", error):
            raise confined.LIMITS.too_much_output()
        # Only a request that got no answer has the cluster's address in its error.
        if _TROUBLE.match(error) or cluster in error:
            raise OSError(f"Helm could not run: {error.strip()}")
        if not found:
            raise CozybotError(
                f"{self.binary} ended with status {ended.status}: {ended.stderr.strip()[:300]}"
            )
        return Outcome({}, error.strip(), ended.stdout.decode(errors="replace"))


def _output(folder: Path) -> dict[str, bytes]:
    """Helm writes one folder further down, since a chart can call itself `..`."""
    paths = sorted(Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    confined.LIMITS.check_output(sum(path.stat().st_size for path in paths))
    return {str(path.relative_to(folder)).removeprefix("in/"): path.read_bytes() for path in paths}

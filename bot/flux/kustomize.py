"""Runs kustomize, and each distinct build only once."""

import os
import posixpath
import re
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from msgspec import Struct

from bot.confined import run_confined
from bot.errors import CozybotError, LimitError
from bot.flux.artifact import Files
from bot.flux.inputs import Inputs
from bot.flux.specs import has_switch
from bot.flux.unknown import is_encrypted, without_ciphertext
from bot.render.allowance import MOST_LIMITS_HIT
from bot.render.cache import Cache, digest
from bot.render.failures import LONGEST_REASON
from bot.render.manifests import manifest
from bot.tools import program
from bot.yaml11 import YamlError, documents
from rules.model.location import Location
from rules.model.manifest import Manifest, text
from rules.model.release import Cause, Failure

KUSTOMIZE_VERSION = "5.8.1"
_ORIGIN = "config.kubernetes.io/origin"
# With no git to run and a proxy that cannot exist, a remote base that got this far would still fail.
_ENVIRONMENT = {"PATH": os.devnull, "HTTP_PROXY": "http://127.0.0.1:0", "HTTPS_PROXY": "http://127.0.0.1:0"}
# An error may go on to print a whole object, which can be a Secret.
_DUMP = re.compile(r'(map\[|\{"|&\w*\{|\\n).*', re.DOTALL)


class Build(Struct, frozen=True):
    key: str = ""
    objects: tuple[Manifest, ...] = ()
    # kustomize's own text of each object that has a `$`, by index. Variables are substituted in that.
    texts: dict[int, str] = {}
    encrypted: tuple[str, ...] = ()
    failure: Failure | None = None


class Output(NamedTuple):
    """One object, and the path in the build that it comes from."""

    body: dict[str, Any]
    origin: str
    text: str


class KustomizeError(Exception):
    pass


@cache
def code_version() -> str:
    return digest(*(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))))


class Kustomize:
    def __init__(self, files: Files, results: Cache, pool: ThreadPoolExecutor, *, offline: bool) -> None:
        self._files = files
        self._cache = results
        self._pool = pool
        self._offline = offline
        self._started: dict[str, Future[Build]] = {}
        self._limits_hit = 0

    @cached_property
    def _binary(self) -> Path:
        return program("kustomize", "kustomize", KUSTOMIZE_VERSION, offline=self._offline)

    @cached_property
    def identity(self) -> str:
        status = self._binary.stat()
        return digest(code_version(), str(self._binary.resolve()), status.st_size, status.st_mtime_ns)

    def start(self, inputs: Inputs, namespace: str, location: Location) -> Callable[[], Build]:
        """Gives a way to wait for the build. `location` is blamed where no file of the build can be."""
        location = inputs.location or Location(location.path)
        fingerprints = {path: self._files.tree.fingerprint(file) for path, file in inputs.copied.items()}
        key = digest(
            self.identity, inputs.folder, fingerprints, inputs.written, inputs.origins, namespace, location
        )
        if known := self._cache.get(key, Build):
            return lambda: known
        if key not in self._started:
            self._started[key] = self._pool.submit(self._build, key, inputs, namespace, location)
        return self._started[key].result

    def _build(self, key: str, inputs: Inputs, namespace: str, location: Location) -> Build:
        if self._limits_hit >= MOST_LIMITS_HIT:
            reason = "it was skipped, after other builds hit a limit"
            return Build(failure=Failure(Cause.UNAVAILABLE, reason, location))
        contents: dict[str, bytes] = {}
        try:
            contents = self._files.read(inputs.copied.values())
            files = {path: contents[file] for path, file in inputs.copied.items()} | inputs.written
            build = _parsed(key, self.run(files, inputs.folder), inputs, namespace, location)
        except LimitError as error:
            # A limit may be the machine's fault, so the next run tries again.
            self._limits_hit += 1
            return Build(failure=Failure(Cause.LIMIT, str(error), location))
        except KustomizeError as error:
            build = Build(key, failure=_failure(str(error), contents, location))
        self._cache.put(key, build)
        return build

    def run(self, files: dict[str, bytes], folder: str) -> list[Output]:
        """The files must name nothing but each other. Raises KustomizeError and LimitError."""
        with TemporaryDirectory(prefix="cozybot-kustomize-") as name:
            scratch = Path(name).resolve()
            source = scratch / "source"
            _lay_out(files, source)
            command = [
                str(self._binary),
                "build",
                "--load-restrictor=LoadRestrictionsNone",
                str(source / folder),
            ]
            ended = run_confined("kustomize", command, scratch, _ENVIRONMENT)
        if ended.status:
            _, found, error = f"\n{ended.stderr}".partition("\nError: ")
            if not found and "panic:" not in ended.stderr:
                raise CozybotError(f"{self._binary} ended with status {ended.status}: {ended.stderr[:300]}")
            error = error.replace(f"{source}/", "") if found else "it crashes on this input"
            raise KustomizeError(" ".join(_DUMP.sub("…", error).split())[-LONGEST_REASON:].rstrip("."))
        return list(_outputs(ended.stdout.decode(errors="replace"), folder))


def _lay_out(files: dict[str, bytes], source: Path) -> None:
    for path, data in files.items():
        try:
            (source / path).parent.mkdir(parents=True, exist_ok=True)
            (source / path).write_bytes(data)
        except OSError as error:
            raise CozybotError(f"Cannot write {path} for kustomize: {error.strerror}.") from None


def _outputs(printed: str, folder: str) -> Iterator[Output]:
    for piece in re.split(r"(?m)^---\n", printed):
        try:
            body = next((each.value for each in documents(piece)), None)
        except YamlError as error:
            raise KustomizeError(error.problem) from None
        if isinstance(body, dict):
            found = re.search(r"^(?:path|configuredIn): (.+)", take_origin(body), re.MULTILINE)
            yield Output(body, posixpath.normpath(posixpath.join(folder, found[1])) if found else "", piece)


def take_origin(body: dict[str, Any]) -> str:
    """Removes the note that was asked of kustomize."""
    origin = text(body, "metadata", "annotations", _ORIGIN)
    if origin:
        del body["metadata"]["annotations"][_ORIGIN]
        if not body["metadata"]["annotations"]:
            del body["metadata"]["annotations"]
    return origin


def _parsed(key: str, outputs: list[Output], inputs: Inputs, namespace: str, location: Location) -> Build:
    objects, texts, encrypted = [], {}, []
    for index, (body, origin, printed) in enumerate(outputs):
        template = inputs.copied.get(origin) or inputs.origins.get(origin, location.path)
        if hidden := without_ciphertext(body, printed):
            objects.append(manifest(hidden[0], template, namespace, volatile=hidden[1]))
            encrypted.append(str(objects[-1]))
            continue
        objects.append(manifest(body, template, namespace))
        if "$" in printed and not has_switch(objects[-1], "substitute", "disabled"):
            texts[index] = printed
    return Build(key, tuple(objects), texts, tuple(encrypted))


def _failure(error: str, contents: dict[str, bytes], location: Location) -> Failure:
    for path, data in contents.items():
        if path.endswith((".yaml", ".yml")) and posixpath.basename(path) in error:
            try:
                list(documents(data))
            except YamlError as problem:
                reason = f"kustomize cannot read it: {problem.problem}"
                return Failure(Cause.BROKEN, reason, Location(path, line=problem.line))
    # Flux decrypts generators' files and patches before the build, and a Secret only after it.
    for path, data in contents.items():
        if is_encrypted(data.decode(errors="replace")) and not re.search(rb"(?m)^kind: Secret\s*$", data):
            return Failure(Cause.UNAVAILABLE, f"it does not build while {path} is encrypted", location)
    return Failure(Cause.BROKEN, f"kustomize: {error}", location)

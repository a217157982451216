"""A git repository that is only ever read."""

import os
import shutil
import signal
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from subprocess import PIPE
from tempfile import NamedTemporaryFile, TemporaryDirectory, TemporaryFile
from typing import NamedTuple

from git import Git

from bot.errors import CozybotError, LimitError
from bot.git import objects
from bot.git.conflicts import conflicts

# A few small tree objects can stand for billions of files, so git has limits too.
MOST_SECONDS = 30
MOST_MEMORY_MEGABYTES = 1024
MOST_OUTPUT_MEGABYTES = 32

_LIMITS = f"ulimit -c 0; ulimit -t {MOST_SECONDS}; ulimit -d {MOST_MEMORY_MEGABYTES * 1024};"
_SETTINGS = ("-c", "core.fsmonitor=false", "-c", "core.splitIndex=false", "-c", "core.hooksPath=/dev/null")
_GIT = ("git", "--no-replace-objects", *_SETTINGS)


class Output(NamedTuple):
    status: int
    data: bytes
    error: str

    @property
    def text(self) -> str:
        return self.data.decode(errors="replace").strip()

    @property
    def fields(self) -> list[str]:
        """The output of a command that was given `-z`."""
        return self.data.decode(errors="replace").split("\0")[:-1]


class Merge(NamedTuple):
    tree: str
    # The kind of each conflict, by path.
    conflicts: dict[str, str]


class Repository:
    """Objects that commands create, such as a merge's, go to a scratch folder. Thread-safe."""

    def __init__(self, path: Path, scratch: Path) -> None:
        self.path = path
        self._scratch = scratch
        self._env: dict[str, str] = {"GIT_OPTIONAL_LOCKS": "0", "GIT_LITERAL_PATHSPECS": "1"}
        if not path.is_dir():
            raise CozybotError(f"There is no folder {path}.")
        found = self.run(
            *("rev-parse", "--path-format=absolute", "--is-bare-repository", "--is-shallow-repository"),
            *("--git-path", "objects", "--git-path", "index"),
            allow=(128,),
        )
        if found.status:
            raise CozybotError(f"Cannot read {path} as a git repository: {found.error}")
        bare, shallow, store, self._index = os.fsdecode(found.data).splitlines()
        self.bare, self.shallow = bare == "true", shallow == "true"
        (scratch / "objects/info").mkdir(parents=True)
        (scratch / "objects/info/alternates").write_bytes(os.fsencode(store))
        self._env["GIT_OBJECT_DIRECTORY"] = str(scratch / "objects")
        # GitPython ends the process as soon as this handle is dropped.
        self._reader = Git(path).execute(
            ["/bin/sh", "-c", f'{_LIMITS} exec "$@" 2>/dev/null', "git", *_GIT, *objects.COMMAND],
            istream=PIPE,
            env=self._env,
            as_process=True,
        )
        assert self._reader.proc
        self.objects = objects.Objects(self._reader.proc, str(path))

    @classmethod
    @contextmanager
    def open(cls, path: Path) -> Iterator["Repository"]:
        with TemporaryDirectory(prefix="cozybot-git-") as scratch:
            repository = cls(path, Path(scratch))
            with closing(repository.objects):
                yield repository

    def run(
        self,
        *args: str,
        stdin: bytes = b"",
        allow: Sequence[int] = (),
        env: dict[str, str] | None = None,
        settings: Sequence[str] = (),
    ) -> Output:
        """Run git. A status other than 0 and those allowed is an error."""
        with TemporaryFile() as source, NamedTemporaryFile(dir=self._scratch) as output:
            source.write(stdin)
            source.seek(0)
            # `add` reads the user's own files.
            limits = "" if args[0] == "add" else f"{_LIMITS} ulimit -f {MOST_OUTPUT_MEGABYTES * 2048};"
            status, _, error = Git(self.path).execute(
                # It appends, because ext4 writes a truncated file to the disk as it is closed.
                ["/bin/sh", "-c", f'{limits} exec "$@" >>"$0"', output.name, *_GIT, *settings, *args],
                istream=source,
                env={**self._env, **(env or {})},
                with_extended_output=True,
                with_exceptions=False,
                stdout_as_string=False,
            )
            if status == -signal.SIGXFSZ:
                raise LimitError(f"git {args[0]} gives over {MOST_OUTPUT_MEGABYTES} MB for this commit")
            if status in (-signal.SIGKILL, -signal.SIGXCPU):
                raise LimitError(f"git {args[0]} took over {MOST_SECONDS} s of processor time")
            data = output.read()
        reason = error.strip().partition("\n")[0].removeprefix("fatal: ")
        if status and status not in allow:
            raise CozybotError(f"git {args[0]} failed in {self.path}: {reason}")
        return Output(status, data, reason)

    def commit(self, revision: str) -> str:
        found = self.run(
            "rev-parse", "--verify", "-q", "--end-of-options", f"{revision}^{{commit}}", allow=(1, 128)
        )
        if found.status:
            raise CozybotError(f"There is no commit {revision!r} in {self.path}.{self.shallow_hint}")
        return found.text

    def work_tree_commit(self) -> str:
        """A commit on HEAD with the uncommitted edits, new files included. With none, HEAD itself."""
        if self.bare:
            raise CozybotError(f"{self.path} is a bare repository and has no work tree. Name a revision.")
        head = self.commit("HEAD")
        index = str(self._scratch / "index")
        if Path(self._index).exists():
            shutil.copy2(self._index, index)
        self.run("add", "--all", env={"GIT_INDEX_FILE": index})
        tree = self.run("write-tree", env={"GIT_INDEX_FILE": index}).text
        return head if tree == self.tree(head) else self.commit_tree(tree, head, subject="Uncommitted edits")

    def commit_tree(self, tree: str, *parents: str, subject: str = "scratch") -> str:
        """A scratch commit."""
        who = {
            f"GIT_{role}_{part}": "cozybot" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")
        }
        options = [word for parent in parents for word in ("-p", parent)]
        return self.run("commit-tree", "--no-gpg-sign", "-m", subject, *options, tree, env=who).text

    def merge_base(self, one: str, other: str) -> str:
        found = self.run("merge-base", one, other, allow=(1,))
        if found.status:
            raise CozybotError(f"{one[:12]} and {other[:12]} have no history in common.{self.shallow_hint}")
        return found.text

    def is_ancestor(self, older: str, newer: str) -> bool:
        return not self.run("merge-base", "--is-ancestor", older, newer, allow=(1,)).status

    def tree(self, revision: str) -> str:
        return self.run("rev-parse", "--verify", f"{revision}^{{tree}}").text

    def merge(self, ours: str, theirs: str, attributes: bytes = b"") -> Merge:
        """A bare repository reads no `.gitattributes`, so the caller may supply that file's content."""
        with NamedTemporaryFile(dir=self._scratch, buffering=0) as file:
            file.write(attributes)
            merged = self.run(
                *("merge-tree", "--write-tree", "--allow-unrelated-histories", "--name-only", "-z"),
                *(ours, theirs),
                allow=(1,),
                settings=("-c", f"core.attributesFile={file.name}", *self._plain_merges()),
            )
        if not merged.fields:
            raise CozybotError(f"git merge-tree failed in {self.path}: {merged.error}")
        return Merge(merged.fields[0], conflicts(merged.fields[1:], ours, theirs) if merged.status else {})

    def _plain_merges(self) -> Iterator[str]:
        """A commit's attributes could pick any driver or filter of the user's. GitHub runs none."""
        yield from ("-c", "merge.renormalize=false")
        drivers = self.run("config", "-z", "--name-only", "--get-regexp", r"^merge\..*\.driver$", allow=(1,))
        for name in drivers.fields:
            yield from ("-c", f"{name}=git merge-file --quiet %A %O %B")

    def changed_paths(self, old: str, new: str) -> frozenset[str]:
        return frozenset(self.run("diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new).fields)

    @property
    def shallow_hint(self) -> str:
        return " This clone is shallow: run `git fetch --unshallow`." if self.shallow else ""

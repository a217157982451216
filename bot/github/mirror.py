"""A bare copy of one repository: its main lines and tags, and the commits of its pull requests."""

import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock
from git import Git

from bot.git.repository import Repository
from bot.github.errors import TransientError
from bot.github.model import PullRequest

STALL_SECONDS = 60
RELEASE_PREFIX = "release-"
_TIP = "refs/cozybot/tip"
# Enough of git's rules that such a name is never a pattern, a range or an option.
_PLAIN_NAME = re.compile(r"(?!.*(\.\.|//|/\.|\.lock\b))\w[\w./+-]{0,200}")
_NETWORK_TROUBLE = re.compile(r"unable to access|RPC failed|could not read Username|couldn't find remote ref")


class RemoteError(TransientError):
    """The fault is GitHub's or the network's, and not the mirror's."""


@dataclass(frozen=True)
class Mirror:
    path: Path
    url: str
    token: str = field(repr=False)
    ca_file: Path | None = None

    def fetch_pull(self, pull: PullRequest) -> str:
        """Bring in the head, the base, the default and release branches, and tags. Gives the base's tip."""
        base, default = _ref(pull.number, "base"), f"refs/heads/{pull.default_branch}"
        self._fetch(
            f"+refs/heads/{pull.base_branch}:{base}",
            _head_refspec(pull.number),
            f"+{default}:{default}",
            _branches_refspec(RELEASE_PREFIX),
            "+refs/tags/*:refs/tags/*",
        )
        tip, head = str(Git(self.path).rev_parse(base, _ref(pull.number, "head"))).split()
        if head != pull.head:
            raise RemoteError(f"GitHub serves {head} as the pull request's head, not {pull.head}.")
        return tip

    def fetch_tip(self, branch: str) -> str:
        """The next call's branch takes the place of this one."""
        self._fetch(f"+refs/heads/{branch}:{_TIP}")
        return str(Git(self.path).rev_parse(_TIP))

    def fetch_merge_group(self, number: int, branch: str) -> None:
        self._fetch(f"+refs/heads/{branch}:{_ref(number, 'queue')}")

    def fetch_branches(self, prefixes: Iterable[str]) -> None:
        """Bring in the branches whose names start so. None need exist."""
        if refspecs := [_branches_refspec(each) for each in prefixes if _PLAIN_NAME.fullmatch(each)]:
            self._fetch(*refspecs)

    def has_branch(self, name: str) -> bool:
        """Whether GitHub has it."""
        ref = f"refs/heads/{name}"
        return (
            bool(_PLAIN_NAME.fullmatch(name)) and ref in self._remote(["ls-remote", "--heads"], [ref]).split()
        )

    def added_files(self, base: str, head: str, folders: Sequence[str]) -> set[tuple[str, str]]:
        """The path and blob of each file that `head` has added in these folders since it left `base`."""
        with Repository.open(self.path) as repository:
            options = "--raw", "-z", "--no-abbrev", "--no-renames", "--diff-filter=A"
            # A head with no history in common adds nothing that could be merged.
            fields = repository.run("diff", *options, f"{base}...{head}", "--", *folders, allow=(128,)).fields
        return {(path, entry.split()[3]) for entry, path in zip(fields[::2], fields[1::2], strict=True)}

    def fetch_heads(self, numbers: Sequence[int]) -> dict[int, str]:
        """Bring in other pull requests, and give a revision for each."""
        if numbers:
            self._fetch(*map(_head_refspec, numbers))
        return {number: _ref(number, "head") for number in numbers}

    def is_sound(self) -> bool:
        """It reads every object, so it is for after a failure."""
        command = ["git", f"--git-dir={self.path}", "fsck", "--no-dangling", "--no-progress"]
        status, _, _ = Git().execute(command, with_extended_output=True, with_exceptions=False)
        return status == 0

    def _fetch(self, *refspecs: str) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{self.path}.lock"):
            # A killed git leaves these.
            for stale in (*self.path.glob("*.lock"), *self.path.glob("refs/**/*.lock")):
                stale.unlink(missing_ok=True)
            if not (self.path / "HEAD").exists():
                Git(self.path).init("--bare", "--template=")
            self._remote(["fetch", "--quiet", "--prune", "--no-tags", "--no-write-fetch-head"], refspecs)

    def _remote(self, command: Sequence[str], refs: Sequence[str]) -> str:
        self.path.mkdir(parents=True, exist_ok=True)
        status, output, complaint = Git(self.path).execute(
            ["git", "--git-dir=.", *command, "--", self.url, *refs],
            env=self._environment(),
            with_extended_output=True,
            with_exceptions=False,
            stdout_as_string=True,
        )
        if status != 0:
            kind = RemoteError if _NETWORK_TROUBLE.search(complaint) else TransientError
            raise kind(f"Could not fetch from GitHub: {complaint}")
        return str(output)

    def _environment(self) -> dict[str, str]:
        """Settings for one command. Here the token stays out of arguments, files and error messages."""
        login = b64encode(f"x-access-token:{self.token}".encode()).decode()
        config = {
            f"http.{self.url}.extraHeader": f"Authorization: Basic {login}",
            "credential.helper": "",
            "http.lowSpeedLimit": "1",
            "http.lowSpeedTime": str(STALL_SECONDS),
            "gc.autoDetach": "false",  # Housekeeping ends before the lock is released.
        }
        environment = {
            "GIT_ALLOW_PROTOCOL": "https:http",
            "GIT_TERMINAL_PROMPT": "0",
            "LC_ALL": "C",
            "GIT_CONFIG_COUNT": str(len(config)),
        }
        for index, (key, value) in enumerate(config.items()):
            environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
        return environment | ({"GIT_SSL_CAINFO": str(self.ca_file)} if self.ca_file else {})


def _ref(number: int, end: str) -> str:
    """Our own names keep the commits from being collected, and cannot collide as branch names can."""
    return f"refs/cozybot/{number}/{end}"


def _head_refspec(number: int) -> str:
    return f"+refs/pull/{number}/head:{_ref(number, 'head')}"


def _branches_refspec(prefix: str) -> str:
    return f"+refs/heads/{prefix}*:refs/heads/{prefix}*"

"""A bare copy of one repository, which holds the commits of its pull requests."""

from base64 import b64encode
from pathlib import Path

from filelock import FileLock
from git import Repo

from bot.github.errors import TransientError
from bot.github.model import PullRequest

STALL_SECONDS = 60


def fetch_pull(mirror: Path, pull: PullRequest, token: str) -> str:
    """Bring the pull request's head and base branch into `mirror`, and return the base's tip."""
    # Our own names keep the commits from being collected, and cannot collide as branch names can.
    refs = f"refs/cozybot/{pull.number}"
    mirror.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{mirror}.lock"), Repo.init(mirror, bare=True, expand_vars=False) as repo:
        for left_by_killed_fetch in (mirror / refs).glob("*.lock"):
            left_by_killed_fetch.unlink(missing_ok=True)
        status, _, complaint = repo.git.fetch(
            "--quiet",
            "--no-tags",
            "--no-write-fetch-head",
            "--",
            pull.clone_url,
            f"+refs/heads/{pull.base_branch}:{refs}/base",
            f"+refs/pull/{pull.number}/head:{refs}/head",
            env=_environment(pull.clone_url, token),
            with_extended_output=True,
            with_exceptions=False,
        )
        if status != 0:
            raise TransientError(f"Could not fetch the pull request: {complaint}")
        base, head = str(repo.git.rev_parse(f"{refs}/base", f"{refs}/head")).split()
    if head != pull.head:
        raise TransientError(f"GitHub serves {head} as the pull request's head, not {pull.head}.")
    return base


def _environment(url: str, token: str) -> dict[str, str]:
    """Settings for one command. Here the token stays out of arguments, files and error messages."""
    login = b64encode(f"x-access-token:{token}".encode()).decode()
    config = {
        f"http.{url}.extraHeader": f"Authorization: Basic {login}",
        "credential.helper": "",
        "http.lowSpeedLimit": "1",
        "http.lowSpeedTime": str(STALL_SECONDS),
        "gc.autoDetach": "false",  # Housekeeping ends before the lock is released.
    }
    environment = {
        "GIT_ALLOW_PROTOCOL": "https:http",
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_CONFIG_COUNT": str(len(config)),
    }
    for index, (key, value) in enumerate(config.items()):
        environment |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return environment

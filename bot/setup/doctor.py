"""Looks at everything that the server needs, and says what to do about what is missing."""

import re
import subprocess
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import StrEnum
from pathlib import Path
from typing import Any, NamedTuple

from bot.errors import CozybotError
from bot.github.app import App
from bot.github.host import Host
from bot.render.helm import HELM_VERSION, find_helm
from bot.server.settings import load_settings
from bot.setup.manifest import manifest

OLDEST_GIT = (2, 39)
_LEVELS = {"read": 1, "write": 2, "admin": 3}
# GitHub sends these to every App that may write checks, whether or not it lists them.
_IMPLIED_EVENTS = {"check_run", "check_suite"}


class State(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "FAILED"


class Result(NamedTuple):
    state: State
    subject: str
    detail: str


def examine() -> Iterator[Result]:
    yield from _attempt("git", _git)
    yield from _attempt("Helm", _helm)
    yield from _attempt("Settings", _server)


def _attempt(subject: str, look: Callable[[], Iterable[Result]]) -> Iterator[Result]:
    try:
        yield from look()
    except (CozybotError, OSError, subprocess.SubprocessError) as error:
        yield Result(State.FAILED, subject, str(error))


def _git() -> Iterator[Result]:
    version = _version("git", "version")
    if version < OLDEST_GIT:
        raise CozybotError(f"{_dotted(version)} is too old. Install {_dotted(OLDEST_GIT)} or later.")
    yield Result(State.OK, "git", _dotted(version))


def _helm() -> Iterator[Result]:
    helm = find_helm()
    version = _dotted(_version(helm, "version", "--short"))
    if version == HELM_VERSION:
        yield Result(State.OK, "Helm", f"{version} at {helm}")
    else:
        yield Result(State.WARNING, "Helm", f"{helm} is {version}. Unset COZYBOT_HELM to use {HELM_VERSION}.")


def _server() -> Iterator[Result]:
    settings = load_settings()
    app = settings.app()
    yield Result(State.OK, "Settings", f"App {settings.app_id} at {app.host.api_url}")
    if settings.private_key_file.stat().st_mode & 0o004:
        advice = f"Every user can read it. Run `chmod 600 {settings.private_key_file}`."
        yield Result(State.WARNING, "Private key", advice)
    yield from _attempt("Credentials", lambda: _github(app))


def _github(app: App) -> Iterator[Result]:
    try:
        registration = app.registration()
    except CozybotError as error:
        usual = Host.at(app.host.api_url).api_url
        advice = (
            "Check COZYBOT_APP_ID, the key, this machine's clock and, if needed, COZYBOT_CA_FILE."
            if usual == app.host.api_url
            else f"COZYBOT_GITHUB_URL should probably be {usual}."
        )
        raise CozybotError(f"{' '.join(str(error).split())} {advice}") from None
    yield Result(State.OK, "Credentials", f"GitHub knows the key as that of {registration['slug']}")
    yield _access("Permissions", registration, "Add that in the App's settings.")
    yield from _attempt("Webhook", lambda: _webhook(app))
    yield from _attempt("Installations", lambda: _installations(app, registration["html_url"]))


def _webhook(app: App) -> Iterator[Result]:
    url = app.webhook_url
    if not url:
        raise CozybotError("The App has no webhook URL. Set it to https://YOUR-HOST/webhook.")
    if url.endswith("/webhook"):
        yield Result(State.OK, "Webhook", url)
    else:
        yield Result(State.WARNING, "Webhook", f"It goes to {url}, but the server listens at /webhook.")


def _installations(app: App, page: str) -> Iterator[Result]:
    installations = list(app.installations())
    if not installations:
        raise CozybotError(f"There are none. Install the App at {page}/installations/new.")
    for installation in installations:
        account = installation["account"] or {}
        subject = f"Installation on {account.get('login') or account.get('slug')}"
        if installation["suspended_at"]:
            yield Result(State.FAILED, subject, f"It is suspended. See {installation['html_url']}.")
        else:
            yield _access(subject, installation, f"An owner can accept that at {installation['html_url']}.")


def _access(subject: str, granted: Mapping[str, Any], advice: str) -> Result:
    wanted = manifest()
    events = set(wanted["default_events"]) - set(granted["events"]) - _IMPLIED_EVENTS
    missing = _beyond(wanted["default_permissions"], granted["permissions"])
    if missing := missing + [f"the event {event}" for event in sorted(events)]:
        return Result(State.FAILED, subject, f"It lacks {', '.join(missing)}. {advice}")
    if spare := _beyond(granted["permissions"], wanted["default_permissions"]):
        return Result(State.WARNING, subject, f"It does not need {', '.join(spare)}.")
    return Result(State.OK, subject, "as in app.yaml")


def _beyond(these: Mapping[str, str], those: Mapping[str, str]) -> list[str]:
    return [
        f"{name} ({level})"
        for name, level in these.items()
        if _LEVELS.get(level, 0) > _LEVELS.get(those.get(name, ""), 0)
    ]


def _version(program: str | Path, *arguments: str) -> tuple[int, ...]:
    said = subprocess.run(
        [program, *arguments], capture_output=True, text=True, check=True, timeout=30
    ).stdout
    if not (found := re.search(r"\d+(\.\d+)+", said)):
        raise CozybotError(f"{program} does not tell its version.")
    return tuple(map(int, found[0].split(".")))


def _dotted(version: tuple[int, ...]) -> str:
    return ".".join(map(str, version))

"""Log lines that say which delivery they belong to, as JSON or as text."""

import json
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Literal

from bot.github.triggers import RepositoryTrigger, Trigger
from bot.reports.escape import printable

Format = Literal["json", "text"]
_subject: ContextVar[dict[str, object]] = ContextVar("subject")
# No message is meant to hold a token. This is for what a library or GitHub may quote.
_TOKEN = re.compile(r"\b(gh[a-z]_|eyJ)[\w.-]{20,}")


@contextmanager
def about(delivery: str, trigger: Trigger | None) -> Iterator[None]:
    subject: dict[str, object] = {"delivery": delivery}
    if isinstance(trigger, RepositoryTrigger):
        subject["repository"] = trigger.repository.full_name
    if number := getattr(trigger, "number", None):
        subject["pull"] = number
    earlier = _subject.set(subject)
    try:
        yield
    finally:
        _subject.reset(earlier)


class Formatter(logging.Formatter):
    def __init__(self, form: Format) -> None:
        super().__init__()
        self._form = form

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        level, subject = record.levelname.lower(), _subject.get({})
        message = _TOKEN.sub("[token]", super().format(record))
        if self._form == "json":
            return json.dumps({"time": time, "level": level, "message": message, **subject})
        fields = "".join(f" {name}={value}" for name, value in subject.items())
        # Indented, so that quoted text cannot pass for a line of the log.
        return f"{time} {level}{fields} {printable(message)}".replace("\n", "\n    ")


def start(form: Format) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter(form))
    logging.basicConfig(handlers=[handler])
    logging.captureWarnings(True)
    logging.getLogger("bot").setLevel(logging.INFO)

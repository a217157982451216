"""Chores that repeat."""

import logging
from collections.abc import Callable
from threading import Event, Thread

from bot.errors import CozybotError

log = logging.getLogger(__name__)


def every(seconds: float, *chores: Callable[[], object], until: Event, after: float = 0) -> Thread:
    """Do the chores in a thread. One that fails stops neither the others nor the next round."""

    def repeat() -> None:
        pause = after
        while not until.wait(pause):
            for chore in chores:
                try:
                    chore()
                except Exception as error:
                    log.warning("a chore failed: %s", error, exc_info=not isinstance(error, CozybotError))
            pause = seconds

    thread = Thread(target=repeat, daemon=True)
    thread.start()
    return thread

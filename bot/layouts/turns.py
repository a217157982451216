"""Lets installs overlap, so that one's renders fill another's waits.

They take turns: a thread runs until it has to wait. Left to compete for the interpreter, installs that are
wholly cached take twice as long.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_AT_ONCE = 6
_turn = threading.Lock()
_thread = threading.local()


def in_turns(work: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """The last starts first: of two sides that is the head, whose renders take longest."""

    def in_its_turn(item: T) -> R:
        _thread.takes_turns = True
        with _turn:
            return work(item)

    with idle(), ThreadPoolExecutor(_AT_ONCE) as pool:
        return list(pool.map(in_its_turn, items[::-1]))[::-1]


def meanwhile(work: Callable[[], object]) -> None:
    """Does it in the background, once all installs are waiting."""
    threading.Thread(target=in_turns, args=(lambda each: each(), [work])).start()


@contextmanager
def idle() -> Iterator[None]:
    """Gives the turn away."""
    if not getattr(_thread, "takes_turns", False):
        yield
        return
    _turn.release()
    try:
        yield
    finally:
        _turn.acquire()


def finished(promised: R | Future[R]) -> R:
    if not isinstance(promised, Future):
        return promised
    with idle():
        return promised.result()

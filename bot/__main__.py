"""The `cozybot` program."""

import atexit
import os
import sys

from bot.tuning import tune_for_checks


def main() -> None:
    tune_for_checks()
    statuses: list[int] = []
    # Registered first, so that it runs after every other handler.
    atexit.register(_leave, statuses)
    # Imported only now, since importing is a third of a short check and gains from the tuning too.
    from bot.cli import run

    try:
        run()
    except SystemExit as end:
        statuses += [end.code] if isinstance(end.code, int) else []
        raise


def _leave(statuses: list[int]) -> None:
    """Or Python would walk and free every object on its way out."""
    for status in statuses:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)


if __name__ == "__main__":
    main()

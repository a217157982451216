"""The `cozybot` program."""

import gc

from bot.tuning import tune_for_checks


def main() -> None:
    tune_for_checks()
    # Imported only now, since importing is a third of a short check and gains from the tuning too.
    from bot.cli import run

    try:
        run()
    finally:
        # Or Python would walk and free every object on its way out.
        gc.freeze()


if __name__ == "__main__":
    main()

"""The interpreter's settings for a process that runs checks."""

import gc
import sys


def tune_for_checks() -> None:
    # A check builds millions of objects that hold no cycles, so frequent collections are pure cost.
    gc.set_threshold(1_000_000)
    # Helm waits on the simulated cluster, whose thread must not queue long behind one that parses.
    sys.setswitchinterval(0.0005)

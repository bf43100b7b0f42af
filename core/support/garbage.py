"""Python's garbage collector, tuned for our own processes."""

import atexit
import gc
from functools import cache


def collect_garbage_seldom() -> None:
    """By default, imports set off several full collections, each holding the GIL for 40 ms."""
    gc.set_threshold(20_000, 5, 200)
    gc.enable()
    atexit.register(gc.freeze)  # there is no use in one more on the way out


def pause_collecting() -> None:
    """While a program loads, nearly all that it makes is there to stay."""
    gc.disable()


def resume_collecting() -> None:
    """What was made meanwhile is never searched for garbage, which shortens every later search."""
    gc.freeze()
    gc.enable()


def sweep() -> None:
    """Collect between two tasks. It is quick, as it passes over all that came before the first."""
    _freeze_once()
    gc.collect()


@cache
def _freeze_once() -> None:
    gc.freeze()

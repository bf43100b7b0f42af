"""Python's garbage collector, tuned for our own processes."""

import atexit
import gc


def collect_garbage_seldom() -> None:
    """By default, imports set off several full collections, each holding the GIL for 40 ms."""
    gc.set_threshold(20_000, 5, 200)
    atexit.register(gc.freeze)  # there is no use in one more on the way out

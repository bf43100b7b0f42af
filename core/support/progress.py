"""A progress bar for a terminal."""

import sys
from collections.abc import Callable

Progress = Callable[[int, int], None]  # how many are done, of how many

_WIDTH = 30


def show_progress(done: int, total: int) -> None:
    """Draw on standard error, unless that goes to a file or a pipe."""
    if sys.stderr.isatty():
        filled = _WIDTH * done // max(total, 1)
        bar = f"[{'#' * filled:{_WIDTH}}] {done:,} of {total:,}"
        print(f"\r{bar}", end="\n" if done == total else "", file=sys.stderr, flush=True)

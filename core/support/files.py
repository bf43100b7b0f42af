"""Writing a file so that a failure leaves the earlier one intact."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from core.support.errors import HardbarsError


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a scratch path beside `target`, which takes its place if the block succeeds."""
    scratch = target.parent / f".hardbars-{os.urandom(6).hex()}{target.suffix}"
    try:
        scratch.touch()
        yield scratch
        scratch.replace(target)
    except OSError as error:
        raise HardbarsError(f"Cannot write {target}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            scratch.unlink()

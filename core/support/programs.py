"""Starting other people's programs."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

from core.support.cancellation import POLL_SECONDS, check_cancelled


def outside_environment() -> dict[str, str]:
    """Ours, less what would make another program load our Qt plugins or bundled libraries."""
    environment = {key: value for key, value in os.environ.items() if not key.startswith("QT_")}
    if getattr(sys, "frozen", False):
        environment.pop("LD_LIBRARY_PATH", None)
        if original := environment.get("LD_LIBRARY_PATH_ORIG"):
            environment["LD_LIBRARY_PATH"] = original
    return environment


def run_program(command: list[str], environment: dict[str, str], seconds: float) -> None:
    """Run it in silence, whatever its exit status. It is killed if the work is cancelled.

    Raises TimeoutError if it outlasts `seconds`, and OSError if it cannot start.
    """
    nowhere = subprocess.DEVNULL
    deadline = time.monotonic() + seconds
    # A launcher, such as an AppImage, runs the real program as its child: a session holds both.
    with subprocess.Popen(
        command,
        stdin=nowhere,
        stdout=nowhere,
        stderr=nowhere,
        env=environment,
        start_new_session=True,
    ) as process:
        try:
            while time.monotonic() < deadline:
                check_cancelled()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(POLL_SECONDS)
                    return
            raise TimeoutError
        finally:
            if sys.platform != "win32" and process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
            process.kill()

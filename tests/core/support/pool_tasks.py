"""Work for the pool's tests, in a module that workers can import cheaply."""

import os
import signal
import time

from core.support.errors import HardbarsError


def act(path):
    if path.name == "refuse":
        raise HardbarsError("Not a score.")
    if path.name == "bug":
        raise KeyError("x")
    if path.name == "crash" or (path.name == "crash-once" and not path.exists()):
        path.touch()
        os.kill(os.getpid(), signal.SIGTERM)
    if path.name == "hang":
        path.with_suffix(".part").write_text(str(os.getpid()))
        path.with_suffix(".part").replace(path)
        time.sleep(120)
    return path.name.upper()

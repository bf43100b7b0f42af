"""Starting other people's programs."""

import os
import sys


def outside_environment() -> dict[str, str]:
    """Ours, less what would make another program load our Qt plugins or bundled libraries."""
    environment = {key: value for key, value in os.environ.items() if not key.startswith("QT_")}
    if getattr(sys, "frozen", False):
        environment.pop("LD_LIBRARY_PATH", None)
        if original := environment.get("LD_LIBRARY_PATH_ORIG"):
            environment["LD_LIBRARY_PATH"] = original
    return environment

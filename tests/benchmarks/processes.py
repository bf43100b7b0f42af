"""A process with its helpers, as Linux reports them."""

import os
from contextlib import suppress
from pathlib import Path


def family(pid):
    found = [pid]
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(OSError):
            found += [each for child in listing.read_text().split() for each in family(int(child))]
    return found


def megabytes(pid):
    """Proportional set size, so that libraries which the processes share count once."""
    total = 0
    for each in family(pid):
        with suppress(OSError, StopIteration):
            lines = Path(f"/proc/{each}/smaps_rollup").read_text().splitlines()
            total += next(int(line.split()[1]) for line in lines if line.startswith("Pss:"))
    return total / 1024


def cpu_seconds(pid):
    """Its own and its helpers', living or ended, to the nearest tick of the kernel's clock."""
    ticks = 0
    for each in family(pid):
        with suppress(OSError):
            fields = Path(f"/proc/{each}/stat").read_text().rpartition(")")[2].split()
            ticks += sum(map(int, fields[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")

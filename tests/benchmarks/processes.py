"""A process with its helpers, as Linux reports them."""

from contextlib import suppress
from pathlib import Path


def family(pid):
    found = [pid]
    for each in sorted(int(path.name) for path in Path("/proc").glob("[0-9]*")):
        with suppress(OSError):
            parent = Path(f"/proc/{each}/stat").read_text().rpartition(")")[2].split()[1]
            found += [each] if int(parent) in found else []
    return found


def megabytes(pid):
    """Proportional set size, so that libraries which the processes share count once."""
    total = 0
    for each in family(pid):
        with suppress(OSError, StopIteration):
            lines = Path(f"/proc/{each}/smaps_rollup").read_text().splitlines()
            total += next(int(line.split()[1]) for line in lines if line.startswith("Pss:"))
    return total / 1024

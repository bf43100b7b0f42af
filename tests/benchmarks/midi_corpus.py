"""The ASAP scores and their MIDI twins, halved by work: one half to tune on, one to report."""

import csv
import zlib

from tests.support import DATA

ASAP = DATA / "asap"


def twins(*, tuning):
    """Pairs of paths, MusicXML then MIDI. All movements of a work fall in one half."""
    with (ASAP / "labels.csv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table))
    return [
        (ASAP / row["path"], ASAP / row["midi"])
        for row in rows
        if (zlib.crc32(row["group"].encode()) % 2 == 0) == tuning
    ]

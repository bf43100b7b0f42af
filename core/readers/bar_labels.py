"""Numbers that a pianist can use for the bars that an editor leaves out of its count."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from core.model.score import Floats

_UNCOUNTED = re.compile(r"\s*(\d*X\d*)?\s*", re.IGNORECASE)  # MuseScore's and Finale's "X1"
_LONGEST_LABEL = 12
_SLACK_QUARTER = 0.02


def bar_labels(written: Sequence[str], length_quarter: Floats, full_quarter: Floats) -> list[str]:
    """The file's own labels, but for uncounted bars.

    One that completes the bar before it shares that bar's number. Any other adds a letter to it,
    as in "16a", and one that opens the piece is 0.
    """
    if all(map(str.isdecimal, written)):
        return [label[:_LONGEST_LABEL] for label in written]
    labels: list[str] = []
    counted, inserted, filled = "0", 0, 0.0
    columns = zip(written, length_quarter.tolist(), full_quarter.tolist(), strict=True)
    for label, length, full in columns:
        if label.isdecimal() or not _UNCOUNTED.fullmatch(label):
            counted, inserted, filled = label[:_LONGEST_LABEL], 0, length
            labels.append(counted)
        elif not labels or filled + length < full + _SLACK_QUARTER:
            filled += length
            labels.append(labels[-1] if labels else counted)
        else:
            laps, letter = divmod(inserted, len(ascii_lowercase))
            inserted, filled = inserted + 1, length
            labels.append(counted + ascii_lowercase[letter] * min(laps + 1, 3))
    return labels

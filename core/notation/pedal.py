"""A Score's pedalling as MusicXML: a line under the lowest staff, with a notch at each change."""

from collections import defaultdict

import numpy as np

from core.model.score import Floats, Score
from core.notation.grid import QUARTER
from core.notation.note_values import Shape

_LATE_QUARTER = 0.5  # a player catches a note with the pedal up to this long after striking it
_EARLY_QUARTER = 0.06
_BEFORE_BARLINE = QUARTER // 8


def pedal_marks(score: Score, shapes: list[Shape], staff: int) -> dict[int, str]:
    """By bar, directions to stand before its notes."""
    onsets = np.unique(score.played.onset_quarter)
    if not len(score.pedal) or not len(onsets):
        return {}
    starts, end = score.bars.start_quarter, score.bars.end_quarter[-1]
    downs = np.maximum(_with_notes(score.pedal.down_quarter, onsets), starts[0]).tolist()
    ups = np.minimum(score.pedal.up_quarter, end).tolist()
    stretches: list[tuple[float, float]] = []
    for down, up in zip(downs, ups, strict=True):
        if down >= up:
            continue
        if stretches and down - stretches[-1][1] < _LATE_QUARTER / 2:
            earlier = stretches.pop()[0]
            stretches += [(earlier, down)] * (earlier < down)
        stretches.append((down, up))
    kinds = {up: "stop" for _, up in stretches}
    kinds |= {down: "change" if down in kinds else "start" for down, _ in stretches}
    marks: defaultdict[int, str] = defaultdict(str)
    for time, kind in sorted(kinds.items()):
        # A release on the barline belongs to the bar that it ends.
        bar = max(int(np.searchsorted(starts, time, "left" if kind == "stop" else "right")) - 1, 0)
        tick = round((time - starts[bar]) * QUARTER)
        marks[bar] += _mark(kind, max(min(tick, shapes[bar].length - _BEFORE_BARLINE), 0), staff)
    return marks


def _with_notes(times: Floats, onsets: Floats) -> Floats:
    """Each time moved to the note that it catches, as pedalling is printed."""
    caught = onsets[np.maximum(np.searchsorted(onsets, times + _EARLY_QUARTER) - 1, 0)]
    return np.where(abs(times - caught) < _LATE_QUARTER, caught, times)


def _mark(kind: str, tick: int, staff: int) -> str:
    offset = f'<offset sound="yes">{tick}</offset>' if tick else ""
    return (
        f'<direction placement="below"><direction-type><pedal type="{kind}" line="yes"/>'
        f"</direction-type>{offset}<staff>{staff}</staff></direction>"
    )

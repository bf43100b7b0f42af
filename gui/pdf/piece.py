"""A piece as it is to be printed."""

from dataclasses import dataclass, replace
from pathlib import Path

from core.difficulty.analysis import analyse
from core.model.annotation import Annotation, Details
from core.model.player import Reach
from core.readers.read import read_score
from core.remedies.wide_chords import beyond_reach, reach_annotations
from core.store.store import saved_for
from gui.common.heat import HeatView
from gui.state.shading import Shading
from gui.state.sheet import Sheet


@dataclass(frozen=True)
class Piece:
    path: Path
    part: int | None
    sheet: Sheet


@dataclass(frozen=True)
class Setup:
    """What the window holds for the open piece, given for one that is not open."""

    heat: HeatView
    reach: Reach
    tempo: float = 1.0
    qpm: float | None = None
    part: int | None = None
    use_saved: bool = True  # the user's marks, title, tempo and so on


def load_piece(path: Path, setup: Setup) -> Piece:
    score = read_score(path, setup.part)
    marks: tuple[Annotation, ...]
    details, marks = saved_for(path, score) if setup.use_saved else (Details(), ())
    if setup.part is not None:
        details = replace(details, part=setup.part)
    elif details.part is not None:
        score = read_score(path, details.part)
    if qpm := setup.qpm or details.qpm:
        score = score.with_tempo(qpm)
    as_written = analyse(score)
    shading = Shading(as_written.at_tempo(setup.tempo), as_written, setup.heat)
    marks += reach_annotations(beyond_reach(score, setup.reach))
    return Piece(path, details.part, Sheet.of(path, shading, details, marks))

"""What the window would paint around a piece that is not open in it."""

from core.model.player import Reach
from core.piece import Piece
from core.remedies.wide_chords import beyond_reach, reach_annotations
from gui.common.heat import HeatView
from gui.state.shading import Shading
from gui.state.sheet import Sheet


def sheet_for(piece: Piece, heat: HeatView, reach: Reach, tempo: float = 1.0) -> Sheet:
    shading = Shading(piece.analysis.at_tempo(tempo), piece.analysis, heat)
    annotations = piece.record.annotations + piece.hand_annotations
    annotations += reach_annotations(beyond_reach(piece.score, reach))
    return Sheet.of(piece, shading, piece.record.details, annotations)

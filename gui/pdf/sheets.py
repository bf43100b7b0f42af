"""What the window would paint around a piece that is not open in it."""

from dataclasses import replace

from core.model.player import Player
from core.piece import Piece
from core.remedies.wide_chords import beyond_reach, reach_annotations
from core.store.records import NoteMarkKind
from gui.common.heat import HeatView
from gui.state.shading import Shading
from gui.state.sheet import Sheet


def sheet_for(piece: Piece, heat: HeatView, player: Player, tempo: float = 1.0) -> Sheet:
    shading = Shading(piece.analysis.at_tempo(tempo), piece.analysis, heat)
    annotations = piece.record.annotations + piece.hand_annotations
    annotations += reach_annotations(beyond_reach(piece.score, player.reach))
    sheet = Sheet.of(piece, shading, piece.record.details, annotations)
    return replace(
        sheet,
        player=player,
        own_fingers=piece.record.values(NoteMarkKind.FINGER),
        easier=piece.record.easier,
    )

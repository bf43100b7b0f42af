"""What the window would paint around a piece that is not open in it."""

from dataclasses import replace
from pathlib import Path

from core.model.player import Player
from core.piece import Piece, open_piece
from core.readers.source import load_source
from core.remedies.wide_chords import beyond_reach, reach_annotations
from core.store.records import NoteMarkKind
from core.store.store import Store
from gui.common.heat import HeatView
from gui.state.shading import Shading
from gui.state.sheet import Sheet


def sheet_for(piece: Piece, heat: HeatView, player: Player, tempo: float = 1.0) -> Sheet:
    shading = Shading(piece.analysis.at_tempo(tempo), piece.analysis, heat)
    annotations = piece.annotations_of(piece.record) + piece.hand_annotations
    annotations += reach_annotations(beyond_reach(piece.score, player.reach))
    sheet = Sheet.of(piece, shading, piece.record.details, annotations)
    return replace(
        sheet,
        player=player,
        own_fingers=piece.record.values(NoteMarkKind.FINGER),
        easier=piece.record.easier,
    )


def saved_sheet(path: Path, store: Store, heat: HeatView) -> Sheet:
    """A file with all that the store's owner has saved on it. This reads and rates it."""
    piece = open_piece(load_source(path), saved=store.load, even_unread=True)
    return sheet_for(piece, heat, store.player())

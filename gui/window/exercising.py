"""Shows an exercise under the piece, and lets the practice tools play it."""

from functools import partial

from PySide6.QtCore import QObject

from core.piece import Piece, open_piece
from core.remedies.advice.exercise import Exercise
from gui.common.worker import Worker
from gui.practice.transport import Transport
from gui.score.companion import Companion
from gui.state.document import Document
from gui.state.sheet import Look


class Exercising(QObject):
    def __init__(self, document: Document, companion: Companion, transport: Transport) -> None:
        super().__init__(companion)
        self._document = document
        self._companion, self._transport, self._worker = companion, transport, Worker(self)

    def open(self, exercise: Exercise) -> None:
        self._worker.run(partial(_opened, exercise), partial(self._show, exercise.title))

    def _show(self, title: str, piece: Piece) -> None:
        companion = self._companion
        self._document.set_tempo(1.0)  # an exercise is written at a practice tempo already
        companion.fingers.show(frozenset(), every_note=False)  # it prints its own
        companion.show_piece(piece, Look.PLAIN)
        companion.heading.setText(f"Exercise. {title}")
        self._transport.listen_to(companion.shown)


def _opened(exercise: Exercise) -> Piece:
    piece = open_piece(exercise.source)
    _ = piece.analysis  # now, and not on the GUI thread
    return piece

"""Shows an exercise under the piece, and lets the practice tools play it."""

from functools import partial

from PySide6.QtCore import QObject

from core.piece import Piece, open_piece
from core.remedies.advice.exercise import Exercise
from gui.common.worker import Worker
from gui.practice.transport import Transport
from gui.score.companion import Companion
from gui.state.sheet import Look


class Exercising(QObject):
    def __init__(self, companion: Companion, transport: Transport) -> None:
        super().__init__(companion)
        self._companion, self._transport, self._worker = companion, transport, Worker(self)
        companion.play.clicked.connect(self._play_or_stop)
        transport.playing_changed.connect(self._name_button)

    def open(self, exercise: Exercise) -> None:
        self._worker.run(partial(_opened, exercise), partial(self._show, exercise.title))

    def _show(self, title: str, piece: Piece) -> None:
        companion = self._companion
        companion.fingers.show(frozenset(), every_note=False)  # it prints its own
        companion.show_piece(piece, Look.PLAIN)
        companion.heading.setText(f"Exercise. {title}")
        self._transport.listen_to(companion.shown)
        self._name_button()

    def _play_or_stop(self) -> None:
        if self._companion.look is Look.PLAIN:
            self._transport.stop() if self._transport.is_playing else self._transport.play()

    def _name_button(self) -> None:
        if self._companion.look is Look.PLAIN:
            self._companion.play.setText("Stop" if self._transport.is_playing else "Play (Space)")


def _opened(exercise: Exercise) -> Piece:
    piece = open_piece(exercise.source)
    _ = piece.analysis  # now, and not on the GUI thread
    return piece

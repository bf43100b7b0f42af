"""What the user can say of the selected notes."""

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from core.model.note_address import NoteAddress, addresses_of
from core.model.score import Hand
from core.store.records import NoteMarkKind
from gui.state.document import Document


class NoteActions(QObject):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.other_hand = QAction("Give these notes to the other &hand", self)
        self.other_hand.setShortcut("X")
        self.other_hand.triggered.connect(self._give_to_other_hand)

    def _give_to_other_hand(self) -> None:
        """Where both hands' notes are selected, the hand with fewer of them takes them all."""
        document = self._document
        if not (document.piece and document.selected_notes):
            document.told.emit("First click a note. Ctrl-click or Shift-click selects several.")
            return
        given = document.user_data.record.values(NoteMarkKind.HAND)
        read = document.piece.score.played.hand[list(document.selected_notes)].tolist()
        hands = {
            note: given.get(note, hand) for note, hand in zip(self._addresses(), read, strict=True)
        }
        taker = min(Hand.RIGHT, Hand.LEFT, key=list(hands.values()).count)
        moving = [note for note, hand in hands.items() if hand != taker]
        # Giving a note back leaves nothing to remember.
        changes = {note: None if note in given else int(taker) for note in moving}
        document.user_data.mark_notes(NoteMarkKind.HAND, changes)

    def _addresses(self) -> list[NoteAddress]:
        assert self._document.piece
        score = self._document.piece.score
        return addresses_of(score, score.played.take(np.array(self._document.selected_notes)))

"""Showing fingering, and giving the selected notes a finger, a hand or a ring."""

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from core.model.bar_range import BarRange
from core.model.note_address import NoteAddress, addresses_of
from core.model.score import Hand
from core.store.records import NoteMarkKind
from gui.common.widgets import make_action
from gui.state.document import Document
from gui.state.fingers import FingerModel


class NoteActions(QObject):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self.other_hand = make_action(
            self, "Give these notes to the other &hand", self._give_to_other_hand, "X"
        )
        self.ring = make_action(self, "Ri&ng these notes", self._toggle_rings, "O")
        self.fingers = FingerModel(document, self)
        self.show_fingering = QAction("&Fingering", self, checkable=True)
        self.show_fingering.setShortcut("F")
        self.show_fingering.setToolTip("Suggest fingering for the selected bars, or the piece (F)")
        self.show_fingering.triggered.connect(self._toggle_fingering)
        self.every_note = QAction("A finger on &every note", self, checkable=True)
        self.every_note.setShortcut("Shift+F")
        self.every_note.triggered.connect(self._toggle_every_note)
        self._path = document.path
        document.opened.connect(self._opened)
        for signal in (document.user_data.changed, document.user_data.player_changed):
            signal.connect(self._refit)
        for signal in (self.fingers.changed, document.selection_changed):
            signal.connect(self._check)
        self._refit()

    def set_finger(self, finger: int | None) -> None:
        """On the selected notes. None takes her finger off, so that one is suggested again."""
        document = self._document
        if document.selection and document.selected_notes:
            first, last = document.selection.bars
            document.user_data.mark_notes(
                NoteMarkKind.FINGER, dict.fromkeys(self._addresses(), finger)
            )
            self.fingers.show_also(BarRange(first - 1, last + 1))

    @property
    def _selected_bars(self) -> BarRange | None:
        return self._document.selection.bars if self._document.selection else None

    def _toggle_fingering(self) -> None:
        if self.fingers.shows(self._selected_bars):
            self.fingers.show(frozenset(), self.fingers.every_note)
        else:
            self.fingers.show_also(self._selected_bars)

    def _toggle_every_note(self, is_on: bool) -> None:
        self.fingers.show(self.fingers.bars, is_on)
        if is_on:
            self.fingers.show_also(self._selected_bars)

    def _check(self) -> None:
        self.show_fingering.setChecked(self.fingers.shows(self._selected_bars))

    def _opened(self) -> None:
        """Fingering that was on for a whole piece stays on for the next."""
        if self._document.path != self._path and self.fingers.bars:
            self.fingers.show(frozenset(), self.fingers.every_note)
        self._path = self._document.path

    def _refit(self) -> None:
        user_data = self._document.user_data
        own = user_data.record.values(NoteMarkKind.FINGER)
        self.fingers.set_player(user_data.player.reach, own)

    def _give_to_other_hand(self) -> None:
        """Where both hands' notes are selected, the hand with fewer of them takes them all."""
        document = self._document
        if not (self._has_notes() and document.piece):
            return
        given = document.user_data.record.values(NoteMarkKind.HAND)
        read = document.piece.score.played.hand[list(document.selected_notes)].tolist()
        hands = {
            note: given.get(note, hand) for note, hand in zip(self._addresses(), read, strict=True)
        }
        taker = min(Hand.RIGHT, Hand.LEFT, key=list(hands.values()).count)
        moving = [note for note, hand in hands.items() if hand != taker]
        # Giving a note back leaves nothing to remember.
        marks = document.user_data.record.note_marks
        shared = {m.address for m in marks if m.is_shared and m.kind is NoteMarkKind.HAND}
        changes = {note: None if note in given.keys() - shared else int(taker) for note in moving}
        document.user_data.mark_notes(NoteMarkKind.HAND, changes)

    def _toggle_rings(self) -> None:
        if self._has_notes():
            user_data, notes = self._document.user_data, self._addresses()
            are_ringed = user_data.record.values(NoteMarkKind.RING).keys() >= set(notes)
            user_data.mark_notes(NoteMarkKind.RING, dict.fromkeys(notes, None if are_ringed else 1))

    def _has_notes(self) -> bool:
        """Tells her if none is selected."""
        if not self._document.selected_notes:
            self._document.told.emit(
                "First click a note. Ctrl-click or Shift-click selects several."
            )
        return bool(self._document.selected_notes)

    def _addresses(self) -> list[NoteAddress]:
        assert self._document.piece
        score = self._document.piece.score
        return addresses_of(score, score.played.take(np.array(self._document.selected_notes)))

"""The easier version in hand: the phrases that she has kept, and those that are proposed."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from core.model.annotation import Annotation, AnnotationKind
from core.model.bar_range import BarRange
from core.model.note_address import NoteAddress, addresses_of
from core.remedies.easier.request import Request, Simplification
from core.remedies.easier.simplify import simplify
from core.store.records import EasierPhrase
from gui.common.worker import Worker
from gui.state.document import Document
from gui.state.easier_piece import EasierPiece, easier_piece
from gui.state.shown_score import ShownScore


class EasierModel(QObject):
    changed = Signal()  # `phrases`, `result` or `is_busy`
    built = Signal()  # `easier`

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.is_open = False  # only then is the version built and shown
        self.result: Simplification | None = None  # of the last request
        self.proposed: list[EasierPhrase] = []
        self.easier: EasierPiece | None = None
        self._built_from: object = None
        self._arranger, self._builder = (
            Worker(self, waits_for_paint=True),
            Worker(self, waits_for_paint=True),
        )
        for worker in (self._arranger, self._builder):
            worker.failed.connect(document.told)
            worker.busy_changed.connect(self.changed)
        document.opened.connect(self.close)
        document.user_data.switched.connect(self.close)
        document.analysed.connect(self._update)
        document.record_changed.connect(self._update)
        self._update()

    @property
    def is_busy(self) -> bool:
        return self._arranger.is_busy or self._builder.is_busy

    @property
    def phrases(self) -> tuple[EasierPhrase, ...]:
        """By bar. A proposal hides what was kept for the same bars, until it is rejected."""
        kept = self.document.user_data.record.easier
        free = [a for a in kept if not any(a.bars.overlaps(b.bars) for b in self.proposed)]
        return tuple(sorted([*free, *self.proposed], key=lambda each: each.bars))

    def open(self) -> None:
        self.is_open = True
        self._update()

    def close(self) -> None:
        """What has not been kept is dropped."""
        self._arranger.cancel()
        self._builder.cancel()
        self.is_open, self.result, self.proposed, self.easier = False, None, [], None
        self._built_from = None
        self._update()

    def ask(self, request: Request) -> None:
        if piece := self.document.piece:
            self._arranger.run(
                partial(simplify, piece.source, piece.overrides, request), self._propose
            )

    def keep(self, phrases: list[EasierPhrase]) -> None:
        self.proposed = [each for each in self.proposed if each not in phrases]
        self.document.user_data.change_edits("keeping an easier phrase", phrases)
        self.changed.emit()

    def reject(self, phrase: EasierPhrase) -> None:
        if phrase in self.proposed:
            self.proposed.remove(phrase)
            self._update()
        else:
            self.document.user_data.change_edits("removing an easier phrase", [], [phrase])

    def put_back(self, shown: ShownScore) -> bool:
        """The notes that are selected in the original or in the version. False if none had gone."""
        notes, is_changed = self._originals_of(shown), False
        for phrase in self.phrases:
            if restored := notes.intersection(phrase.rewrite.removed):
                is_changed = True
                if phrase in self.proposed:
                    self.proposed[self.proposed.index(phrase)] = phrase.restoring(restored)
                else:
                    new = [phrase.restoring(restored)]
                    self.document.user_data.change_edits("putting a note back", new)
        self._update()
        return is_changed

    def _originals_of(self, shown: ShownScore) -> set[NoteAddress]:
        if not (shown.piece and shown.selected_notes and self.easier):
            return set()
        notes = shown.piece.score.played.take(np.array(shown.selected_notes))
        if shown is self.document:
            return set(filter(None, map(self.easier.version.gone.get, notes.written_id.tolist())))
        struck = {address[:3] for address in addresses_of(shown.piece.score, notes)}
        added = (note for phrase in self.phrases for note in phrase.rewrite.added)
        return {n.replaces for n in added if n.replaces and (n.bar, n.tick, n.pitch_midi) in struck}

    def _propose(self, result: Simplification) -> None:
        assert self.document.piece
        edition = self.document.piece.key.fingerprint
        self.result = result
        self.proposed = [EasierPhrase(edition, phrase) for phrase in result.phrases]
        self._built_from = None
        self._update()

    def _update(self) -> None:
        piece, phrases = self.document.piece, self.phrases
        if piece is None or (piece, phrases, self.is_open) == self._built_from:
            return
        self._built_from = piece, phrases, self.is_open
        if self.is_open:
            self._builder.run(partial(easier_piece, piece, phrases), self._take)
        else:
            self._annotate_original()
        self.changed.emit()

    def _take(self, easier: EasierPiece) -> None:
        self.easier = easier
        self._annotate_original()
        self.built.emit()

    def _annotate_original(self) -> None:
        """Closed, it says where an easier version is kept. Open, it marks the notes that go."""
        gone = self.easier.version.gone if self.easier else {}
        text = "" if self.is_open else "Easier version kept"

        def annotation(bars: BarRange) -> Annotation:
            notes = tuple(name for name, note in gone.items() if note.bar in bars.positions)
            return Annotation(AnnotationKind.EASIER, *bars, text, notes)

        self.document.annotate("easier", tuple(annotation(each.bars) for each in self.phrases))

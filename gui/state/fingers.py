"""Keeps a score's fingering fitted to the player, and on the page where she has asked for it."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QObject, Signal

from core.model.bar_range import BarRange
from core.model.note_address import NoteAddress
from core.model.player import Reach
from core.model.score import Score
from core.technique.fingering.suggest import FingeringFitter
from gui.common.worker import Worker
from gui.state.finger_labels import finger_labels, own_rows
from gui.state.shown_score import ShownScore


class FingerModel(QObject):
    """The fingering is for the piece's own tempo: slow practice should use the final fingers."""

    changed = Signal()  # which bars are fingered, or how fully

    def __init__(self, shown: ShownScore, parent: QObject) -> None:
        super().__init__(parent)
        self.bars: frozenset[int] | None = frozenset()  # that show suggestions; None for all
        self.every_note = False
        self._shown, self._worker = shown, Worker(self, waits_for_paint=True)
        self._reach = Reach()
        self._own: Mapping[NoteAddress, int] = {}
        self._fitted_to: tuple[Score, Reach] | None = None
        self._fitter: FingeringFitter | None = None
        shown.analysed.connect(self._prepare)
        self._prepare()

    @property
    def is_on(self) -> bool:
        return self.bars != frozenset()

    def shows(self, bars: BarRange | None) -> bool:
        """Whether those bars all show suggestions. None stands for the whole piece."""
        return self.bars is None or (bars is not None and self.bars.issuperset(bars.positions))

    def show(self, bars: frozenset[int] | None, every_note: bool) -> None:
        self.bars, self.every_note = bars, every_note
        self._label()
        self.changed.emit()

    def show_also(self, bars: BarRange | None) -> None:
        both = None if bars is None or self.bars is None else self.bars.union(bars.positions)
        if both != self.bars:
            self.show(both, self.every_note)

    def set_player(self, reach: Reach, own: Mapping[NoteAddress, int]) -> None:
        is_changed, self._reach, self._own = own != self._own, reach, own
        self._prepare()
        if is_changed and self._fitter:
            self._fit()
        elif is_changed:  # those on show may be another player's, and a new fit takes a while
            self._shown.set_fingers({})

    def _prepare(self) -> None:
        if self._shown.piece and (self._shown.piece.score, self._reach) != self._fitted_to:
            score = self._shown.piece.score
            self._fitted_to, self._fitter, self._shown.fingering = (score, self._reach), None, None
            self._worker.run(partial(_warmed_up, score, self._reach), self._take)

    def _take(self, fitter: FingeringFitter) -> None:
        self._fitter = fitter
        self._fit()

    def _fit(self) -> None:
        if (
            self._fitter
            and self._shown.piece
            and (self._shown.piece.score, self._reach) == self._fitted_to
        ):
            self._shown.fingering = self._fitter.fit(own_rows(self._shown.piece.score, self._own))
            self._label()

    def _label(self) -> None:
        if self._shown.piece and (fingering := self._shown.fingering) is not None:
            score = self._shown.piece.score
            bars = range(len(score.bars)) if self.bars is None else self.bars
            self._shown.set_fingers(finger_labels(score, fingering, bars, self.every_note))


def _warmed_up(score: Score, reach: Reach) -> FingeringFitter:
    """After one fit, the next works only on what has changed."""
    fitter = FingeringFitter(score, reach)
    fitter.fit()
    return fitter

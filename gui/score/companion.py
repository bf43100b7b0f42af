"""A second score under the piece: an exercise, an easier version, or what was read of a PDF."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QToolButton, QWidget

from core.engraving.printed_pages import start_engraving
from core.engraving.system import EngravingRequest
from core.piece import Piece
from gui.common.icons import icon
from gui.common.widgets import column, flat_button, label
from gui.score.view import ScoreView
from gui.state.document import Document
from gui.state.fingers import FingerModel
from gui.state.sheet import Look
from gui.state.shown_score import ShownScore
from gui.state.systems import SystemsLoader


class Companion(QWidget):
    """It has the piece's tempo slider and heat. Beside the piece, it also has its selection."""

    closed = Signal()

    def __init__(self, document: Document, loop: QAction) -> None:
        super().__init__(visible=False)
        self.setAccessibleName("Second score")
        self._document = document
        self.shown = ShownScore(self)
        self.loader, self.fingers = SystemsLoader(self.shown, self), FingerModel(self.shown, self)
        self.view = ScoreView(self.shown)
        self.heading, self.switch, self.play = label(bold=True), QPushButton(), QPushButton("Play")
        loop_button = QToolButton(autoRaise=True)
        loop_button.setDefaultAction(loop)
        close = flat_button("Close")
        close.setIcon(icon("close"))
        top = QHBoxLayout()
        top.setContentsMargins(12, 3, 5, 3)
        top.addWidget(self.heading, 1)
        top.addWidget(self.switch)
        top.addWidget(self.play)
        top.addWidget(loop_button)
        top.addWidget(close)
        layout = column(self, margin=0, spacing=0)
        layout.addLayout(top)
        layout.addWidget(self.view, 1)
        close.clicked.connect(self.put_away)
        self.shown.told.connect(document.told)
        self.shown.selection_changed.connect(lambda: self._share_bars(self.shown, document))
        document.selection_changed.connect(lambda: self._share_bars(document, self.shown))
        document.selection_changed.connect(self._drop_exercise)
        document.appearance_changed.connect(self._share_look)
        document.opened.connect(self.put_away)
        document.resumed.connect(self.put_away)

    @property
    def look(self) -> Look | None:
        """None while it is put away."""
        return None if self.isHidden() else self.shown.sheet.look

    def show_piece(self, piece: Piece, look: Look) -> None:
        shown, document = self.shown, self._document
        # A revision leaves the last version in view while it is engraved.
        is_revision = self.look is look and look is not Look.PLAIN
        if not is_revision:
            self.put_away()
            shown.set_systems(())
        shown.selection, shown.heat = None, document.heat
        shown.heat_reference = document.as_written if look is not Look.PLAIN else None
        self.switch.setVisible(look is Look.BESIDE)
        shown.show_piece(piece, document.sheet.analysis.tempo, look)
        request = EngravingRequest(piece.source, overrides=piece.overrides.on_notes)
        self.loader.collect(start_engraving(request), keep_on_show=is_revision)
        self.show()
        self._share_bars(document, shown)

    def put_away(self) -> None:
        if self.look:
            self.loader.collect(None)
            self.hide()
            self.closed.emit()

    def _share_bars(self, leader: ShownScore, follower: ShownScore) -> None:
        theirs, ours = (each.selection and each.selection.bars for each in (leader, follower))
        if self.look in (Look.BESIDE, Look.READING) and theirs != ours:
            if leader.selection:
                follower.select(leader.selection.anchor, leader.selection.end)
            else:
                follower.clear_selection()

    def _drop_exercise(self) -> None:
        """It belongs to the bars that were selected."""
        if self.look is Look.PLAIN and not self._document.selected_notes:
            self.put_away()

    def _share_look(self) -> None:
        if self.look:
            self.shown.set_tempo(self._document.sheet.analysis.tempo)
            if self.shown.heat != self._document.heat:
                self.shown.set_heat(self._document.heat)

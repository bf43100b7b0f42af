"""The piece's level, whether it suits the player, and its passages to practise."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.difficulty import grades
from core.difficulty.passages import heading
from core.model.bar_range import BarRange
from core.store.owners import EVERYONE
from core.store.records import Progress, State
from gui.common.dots import progress_dot
from gui.common.widgets import LinkButton, column, label, literal, scrolling
from gui.inspector.cards import Card, Cards
from gui.pages import phrases
from gui.state.document import Document

_MOST_ROWS = 4.5  # half a row shows that there are more


class PiecePanel(QWidget):
    verdict_asked = Signal()
    level_asked = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._progress: tuple[Progress, ...] = ()  # as shown
        self.headline, self.cautions = label(size=1.35, bold=True), label(quiet=True)
        self.headline.setToolTip(grades.CAVEAT)
        self.verdict = LinkButton()
        self.passages, self.caption = Cards("Passages", is_brief=True), label(bold=True)
        self._list = scrolling(self.passages)
        self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        layout = column(self, margin=5, spacing=2)
        for text in (self.headline, self.verdict, self.cautions, self.caption):
            text.setContentsMargins(5, 0, 5, 0)
            layout.addWidget(text)
        layout.insertSpacing(layout.count() - 1, 4)
        layout.addWidget(self._list)
        self.passages.chosen.connect(self._select)
        self.verdict.clicked.connect(self._ask)
        document.appearance_changed.connect(self._show)
        document.record_changed.connect(self._show_progress)
        for signal in (document.fit.changed, document.players.changed):
            signal.connect(self._show_verdict)
        document.selection_changed.connect(self._mark)
        self._show()
        self._show_verdict()

    def _show_progress(self) -> None:
        if self._document.user_data.record.practice != self._progress:
            self._show()

    def _show(self) -> None:
        self._progress = self._document.user_data.record.practice
        sheet, listed = self._document.sheet, self._document.practice_passages
        self.headline.setText(phrases.headline(sheet.analysis))
        self.cautions.setText(text := "\n".join(phrases.cautions(sheet)))
        self.cautions.setVisible(bool(text))
        self.passages.show_cards([self._card(*each) for each in enumerate(listed)])
        states = [self._document.user_data.record.progress(bars).state for bars in listed]
        done = f" · {states.count(State.DONE)} of {len(states)} done" * (State.DONE in states)
        self.caption.setText(heading(sheet.passages) + done if listed else phrases.EVEN_PIECE)
        row = self.passages.buttons[0].sizeHint().height() if listed else 0
        self._list.setFixedHeight(round(row * min(len(listed), _MOST_ROWS)))
        self._mark()

    def _card(self, rank: int, bars: BarRange) -> Card:
        sheet, progress = self._document.sheet, self._document.user_data.record.progress(bars)
        assert sheet.shading
        name, text = phrases.bars_name(sheet.analysis, *bars), "practised"
        if rank < len(sheet.passages):
            passage = sheet.passages[rank]
            times = f" ×{len(passage.places)}" * bool(passage.again)
            name, text = f"{rank + 1}. {name}{times}", passage.short
        level = sheet.analysis.level_between(*bars)
        sign = progress_dot(progress.state.share_done) if progress.is_begun else None
        return Card(f"{level:.1f}", sheet.shading.level_colour(level), name, text, sign)

    def _show_verdict(self) -> None:
        document = self._document
        verdict, name = document.fit.verdict, literal(document.players.name[:30])
        self.verdict.setVisible(document.owner != EVERYONE)
        if verdict and verdict.is_known:
            self.verdict.setText(f"{verdict.headline} for {name or 'you'}: see why")
        elif document.user_data.player.level is None:
            self.verdict.setText(f"Is it right for {name or 'me'}? Set a level…")
        else:
            self.verdict.setText("About this piece")

    def _ask(self) -> None:
        has_level = self._document.user_data.player.level is not None
        (self.verdict_asked if has_level else self.level_asked).emit()

    def _select(self, rank: int) -> None:
        self._document.select(*reversed(self._document.practice_passages[rank]))

    def _mark(self) -> None:
        listed, selection = self._document.practice_passages, self._document.selection
        rank = listed.index(selection.bars) if selection and selection.bars in listed else None
        self.passages.mark(rank)
        if rank is not None and rank < len(self.passages.buttons):
            self._list.ensureWidgetVisible(self.passages.buttons[rank], 0, 0)

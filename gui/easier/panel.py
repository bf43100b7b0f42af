"""The inspector's Easier tab: what to ask for, and the phrases to keep or reject."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton, QSizePolicy, QWidget

from core.model.bar_range import BarRange
from core.remedies.easier.version import save_version
from core.store.records import EasierPhrase
from core.support.outputs import Output, is_signed
from gui.common.dialogs import ask_where_to_save
from gui.common.widgets import column, flat_button, label, scrolling
from gui.common.worker import Worker
from gui.easier.form import RequestForm
from gui.easier.model import EasierModel
from gui.inspector.cards import Card, Cards
from gui.pages.phrases import bars_name
from gui.state.easier_piece import changes_text

_FORMATS = {".musicxml": "MusicXML", ".mxl": "Compressed MusicXML"}
_USUAL_EASING = 1.5  # levels, where her own level does not say how far to go


class EasierPanel(QWidget):
    pdf_asked = Signal()

    def __init__(self, model: EasierModel, put_back: QAction) -> None:
        super().__init__()
        self.setAccessibleName("Easier version")
        self._model, self._document, self._saver = model, model.document, Worker(self)
        self._bars: BarRange | None = None  # None for the whole piece
        self.heading, self.form, self.outcome = label(size=1.15, bold=True), RequestForm(), label()
        self.rows: list[_Row] = []
        self.keep_all, self.put_back, save = (
            QPushButton(t) for t in ("Keep all", "Put back", "Save")
        )
        self.put_back.setToolTip(put_back.toolTip())
        save.setMenu(menu := QMenu(self))
        menu.addAction("As a PDF…", self.pdf_asked.emit)
        menu.addAction("As MusicXML…", self.save_musicxml)
        self.again = QPushButton("Suggest a new version")
        self.again.clicked.connect(self._ask)
        self._lay_out(save)
        # A drag of the slider asks many times, and only the last is meant.
        self._settled = QTimer(self, singleShot=True, interval=150)
        self._settled.timeout.connect(self._ask)
        self.form.changed.connect(self._settled.start)
        self.keep_all.clicked.connect(lambda: model.keep(model.proposed))
        self.put_back.clicked.connect(put_back.trigger)
        self._saver.failed.connect(self._document.told)
        for signal in (model.changed, model.built, self._document.analysed):
            signal.connect(self._show)

    def begin(self) -> None:
        """On the selected bars, or else the piece. Bars that have a kept version just show it."""
        document, analysis = self._document, self._document.sheet.analysis.as_written
        self._bars = document.selection.bars if document.selection else None
        for kept in self._kept:  # a kept phrase is replaced whole, so it is asked for whole
            if self._bars and self._bars.overlaps(kept.bars):
                self._bars = BarRange(
                    min(self._bars.first, kept.bars.first), max(self._bars.last, kept.bars.last)
                )
        now = analysis.level_between(*self._bars) if self._bars else analysis.level
        own = document.user_data.player.level
        self.form.start_at(own if own and own < now else round(2 * (now - _USUAL_EASING)) / 2)
        self._model.result = None
        self._model.open()
        if not any(each.bars.overlaps(document.bars_in_focus) for each in self._kept):
            self._ask()
        self._show()

    def save_musicxml(self) -> None:
        easier, path = self._model.easier, self._document.path
        if not (easier and path):
            return
        name = easier.version.source.path.stem
        if target := ask_where_to_save(self, "Save the easier version", name, _FORMATS):

            def save() -> None:
                output = Output(target, is_folder=False, force=True)  # she has been asked
                save_version(easier.version, output.file(name, [*_FORMATS], is_signed, [path]))

            self._saver.run(save, lambda _: self._document.told.emit(f"Saved {target}."))

    @property
    def _kept(self) -> tuple[EasierPhrase, ...]:
        return self._document.user_data.record.easier

    def _lay_out(self, save: QPushButton) -> None:
        listing, buttons = QWidget(), QHBoxLayout()
        self._rows = column(listing, margin=0, spacing=0)
        self._rows.addStretch()
        area = scrolling(listing)
        area.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        area.setMinimumHeight(4 * self.fontMetrics().height())
        for button in (self.keep_all, self.put_back, save):
            buttons.addWidget(button)
        layout = column(self)
        for widget in (self.heading, self.form, self.outcome, self.again):
            layout.addWidget(widget)
        layout.addWidget(area, 1)
        layout.addLayout(buttons)

    def _ask(self) -> None:
        reach = self._document.user_data.player.reach
        if self.form.is_only_reach and not reach:
            self._document.told.emit(
                "First give each hand's reach, under Practice > Hands and level."
            )
        elif self._model.is_open:
            self._model.ask(self.form.request(self._bars, reach))

    def _show(self) -> None:
        model = self._model
        if not model.is_open:
            return
        analysis = self._document.sheet.analysis.as_written
        self.heading.setText(bars_name(analysis, *self._bars) if self._bars else "The whole piece")
        self.outcome.setText("Working…" if model.is_busy else self._outcome())
        self.again.setVisible(model.result is None and not model.is_busy)
        self.keep_all.setEnabled(bool(model.proposed))
        if model.easier is None or model.easier.phrases != model.phrases:
            return  # the rows wait for their levels
        for place in range(len(self.rows), len(model.phrases)):
            self.rows.append(_Row(model))
            self._rows.insertWidget(place, self.rows[-1])
        rated = model.easier.piece.analysis
        for place, row in enumerate(self.rows):
            if place < len(model.phrases):
                row.show_phrase(
                    model.phrases[place], rated.level_between(*model.phrases[place].bars)
                )
            row.setVisible(place < len(model.phrases))

    def _outcome(self) -> str:
        easier, result, before = (
            self._model.easier,
            self._model.result,
            self._document.sheet.analysis.as_written,
        )
        if easier is None:
            return ""
        after = easier.piece.analysis
        was, now = (
            r.level_between(*self._bars) if self._bars else r.level for r in (before, after)
        )
        if result is None:
            return f"This is what you have kept: level {now:.1f}, from {was:.1f}."
        if not result.phrases:
            return result.shortfall or f"Level {was:.1f}: nothing here needs changing."
        return f"From level {was:.1f} to {now:.1f}. {result.shortfall}".strip()


class _Row(QWidget):
    def __init__(self, model: EasierModel) -> None:
        super().__init__()
        self._model = model
        self._phrase: EasierPhrase | None = None
        self.card = Cards("Phrase")
        self.keep, self.reject = flat_button("Keep"), flat_button("")
        buttons = column(side := QWidget(), margin=0, spacing=0)
        buttons.addWidget(self.keep)
        buttons.addWidget(self.reject)
        buttons.addStretch()
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.card, 1)
        layout.addWidget(side)
        self.card.chosen.connect(self._select)
        self.keep.clicked.connect(lambda: self._phrase and model.keep([self._phrase]))
        self.reject.clicked.connect(lambda: self._phrase and model.reject(self._phrase))

    def show_phrase(self, phrase: EasierPhrase, level: float) -> None:
        self._phrase, sheet = phrase, self._model.document.sheet
        assert sheet.shading
        is_kept, name = phrase not in self._model.proposed, bars_name(sheet.analysis, *phrase.bars)
        heading, tint = name + " · kept" * is_kept, sheet.shading.level_colour(level)
        self.card.show_cards([Card(f"{level:.1f}", tint, heading, changes_text(phrase))])
        self.keep.setVisible(not is_kept)
        self.reject.setText("Remove" if is_kept else "Reject")
        for button in (self.keep, self.reject):
            button.setAutoRaise(False)
            button.setAccessibleName(f"{button.text()} {name.lower()}")

    def _select(self) -> None:
        self.card.mark(None)
        if self._phrase:
            self._model.document.select(self._phrase.bars.last, self._phrase.bars.first)

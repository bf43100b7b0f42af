"""What the window shows while the pages of a PDF are being read."""

from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QPushButton, QWidget

from gui.common.widgets import column, label, named
from gui.score.view import ScoreView
from gui.state.preview import Preview


class ReadingPane(QWidget):
    def __init__(self, preview: Preview) -> None:
        super().__init__()
        self._preview = preview
        self.view, self.side, self._heading = ScoreView(preview), QWidget(), label(bold=True)
        self.progress = named(QProgressBar(format="%v of %m pages"), "Pages read")
        self.choose, self.stop = QPushButton("Open only some pages…"), QPushButton("Stop reading")
        rows = column(self.side)
        note = label("A page is read once, and opens quickly after that.", quiet=True)
        for widget in (self._heading, self.progress, note, self.choose, self.stop):
            rows.addWidget(widget)
        rows.addStretch()
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.view, 1)
        layout.addWidget(self.side)
        preview.changed.connect(self._show)

    def _show(self) -> None:
        if source := self._preview.source:
            self._heading.setText(f"Reading {source.path.name}")
            self.progress.setMaximum(self._preview.page_count)
            self.progress.setValue(self._preview.pages_read)
            self.choose.setVisible(self._preview.page_count > 1)

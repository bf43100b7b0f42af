"""Showing work that is under way."""

from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QPushButton, QWidget

from gui.common.widgets import status_line


class Activity(QWidget):
    """A job's progress, with one button to stop it or to go on."""

    def __init__(self, name: str) -> None:
        super().__init__(visible=False)
        self.words = status_line()
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(name)
        self.bar.setFixedSize(110, 8)
        self.button = QPushButton("Stop")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self.words, self.bar, self.button):
            row.addWidget(widget)

    def report(self, verb: str, done: int, total: int) -> None:
        self.words.setText(f"{verb} {done:,} of {total:,}")
        self.bar.setMaximum(total)
        self.bar.setValue(done)
        self.show()

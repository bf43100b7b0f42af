"""The dialog for a piece's title, composer, level, tempo and tags."""

import math
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from core.model import note_names
from core.model.annotation import Details
from core.model.metre import FASTEST_QPM, SLOWEST_QPM
from gui.common.dialogs import closing_buttons
from gui.common.level_entry import LevelEntry
from gui.common.widgets import label

_Role = QPalette.ColorRole
_NOTE = (
    "Tempo is in {beat} a minute. Put commas between tags. "
    "An empty field goes back to the score's own; the score file is never changed."
)


class DetailsDialog(QDialog):
    """`names` are the title and composer that stand where she gives none.

    `beat_quarter` is the length of the note in which she gives the tempo.
    """

    def __init__(
        self,
        parent: QWidget | None,
        names: tuple[str, str],
        old: Details,
        tags: tuple[str, ...],
        beat_quarter: float = 1.0,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Piece details")
        self.setMinimumWidth(460)
        self._old, self._beat_quarter = old, beat_quarter
        self._rates = math.ceil(SLOWEST_QPM / beat_quarter), int(FASTEST_QPM / beat_quarter)
        self.title = QLineEdit(old.title, placeholderText=names[0])
        self.composer = QLineEdit(old.composer, placeholderText=names[1])
        self.level = LevelEntry("Your level for the piece", "The estimate")
        self.level.set_level(old.level)
        self.tempo = _OwnFigure(old.qpm and old.qpm / beat_quarter, "The score's own", *self._rates)
        self.tags = QLineEdit(", ".join(tags), placeholderText="Such as recital, duet")
        buttons = closing_buttons(self, "Save")
        self.save = buttons.buttons()[0]
        form = QFormLayout(self)
        form.setContentsMargins(16, 16, 16, 16)
        form.setSpacing(10)
        form.addRow("&Title", self.title)
        form.addRow("Co&mposer", self.composer)
        form.addRow("Your &level", self.level)
        form.addRow("Your tem&po", self.tempo)
        form.addRow("Ta&gs", self.tags)
        self.note = label(quiet=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.note.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        form.addRow(self.note)
        form.addRow(buttons)
        self.tempo.textChanged.connect(self._check)
        self._check()

    @property
    def details(self) -> Details:
        return replace(
            self._old,
            title=self.title.text().strip(),
            composer=self.composer.text().strip(),
            level=self._level,
            qpm=self._qpm,
        )

    @property
    def _level(self) -> float | None:
        """A stored level with two decimals is kept, unless she changes it."""
        old, new = self._old.level, self.level.level
        return old if old and new and abs(old - new) < 0.06 else new

    @property
    def _qpm(self) -> float | None:
        if not self.tempo.is_changed:
            return self._old.qpm  # and not what rounding would make of it
        return self.tempo.figure and self.tempo.figure * self._beat_quarter

    def _check(self) -> None:
        fault = ""
        if not self.tempo.is_sound:
            fault = "A tempo is from {} to {} beats a minute.".format(*self._rates)
        self.note.setText(fault or _NOTE.format(beat=note_names.notes(self._beat_quarter)))
        self.note.setForegroundRole(_Role.WindowText if fault else _Role.PlaceholderText)
        self.save.setEnabled(not fault)


class _OwnFigure(QLineEdit):
    """A figure that may be left out, which a spin box cannot be."""

    def __init__(self, value: float | None, unset: str, least: int, most: int) -> None:
        super().__init__(f"{value:g}" if value else "", placeholderText=unset)
        self._first_text, self._least, self._most = self.text(), least, most

    @property
    def is_changed(self) -> bool:
        return self.text() != self._first_text

    @property
    def figure(self) -> float | None:
        try:
            return float(self.text().replace(",", "."))
        except ValueError:
            return None

    @property
    def is_sound(self) -> bool:
        if self.figure is None:
            return not self.text().strip()
        return not self.is_changed or self._least <= self.figure <= self._most


def split_tags(text: str) -> tuple[str, ...]:
    tags = (" ".join(tag.split()) for tag in text.replace("，", ",").replace("、", ",").split(","))
    return tuple(dict.fromkeys(filter(None, tags)))

"""Asks what the clefs, key, metre or tempo of a PDF really are, from one bar on."""

from PySide6.QtWidgets import QDialog, QFormLayout, QSpinBox, QWidget

from core.model import note_names, words
from core.model.metre import FASTEST_QPM, SLOWEST_QPM, Metre
from core.piece import Piece
from core.readers.pdf.transcription import Clef, Correction, Place
from gui.common.dialogs import closing_buttons
from gui.common.widgets import Choice, label

_AS_READ = ("As read", None)
_METRES = {
    2: (2, 3, 4),
    4: (2, 3, 4, 5, 6, 7, 9, 12),
    8: (2, 3, 4, 5, 6, 7, 9, 12),
    16: (3, 6, 9, 12, 24),
}


class CorrectionDialog(QDialog):
    def __init__(self, parent: QWidget | None, piece: Piece, bar: int) -> None:
        super().__init__(parent)
        self.setWindowTitle("Correct what was read")
        self.setMinimumWidth(380)
        read = piece.source.transcription
        system = next(each for each in read.systems if bar <= each.bars[-1].position)
        box = read.bars[bar].box
        staves = [system.staves[staff] for staff in system.piano_staves]
        self._places = [
            Place(system.page, (box.left + box.right) / 2, (s.top + s.bottom) / 2) for s in staves
        ]
        clefs = [_AS_READ, *((clef.capitalize(), clef) for clef in Clef)]
        self.clefs = [Choice(f"Clef of staff {n + 1}", clefs) for n in range(len(staves))]
        self.key = Choice("Key", [_AS_READ, *((_key_name(n), n) for n in range(-7, 8))])
        metres = [
            (f"{n}/{unit}", Metre(n, unit)) for unit, counts in _METRES.items() for n in counts
        ]
        self.metre = Choice("Metre", [_AS_READ, *metres])
        self.tempo = QSpinBox(minimum=int(SLOWEST_QPM) - 1, maximum=int(FASTEST_QPM))
        self.tempo.setSpecialValueText(_AS_READ[0])
        form, name = QFormLayout(self), words.bar_range(piece.score.bars, bar, bar)
        form.addRow(label(f"From {name} on, until the page shows a change:"))
        for number, clef in enumerate(self.clefs):
            form.addRow("Upper clef" if number == 0 else "Lower clef", clef)
        form.addRow("Key signature", self.key)
        form.addRow("Metre", self.metre)
        form.addRow(f"{note_names.notes(1).capitalize()} a minute", self.tempo)
        form.addRow(closing_buttons(self, "Correct"))

    def corrections(self) -> list[Correction]:
        clefs = zip(self._places, self.clefs, strict=True)
        said = [Correction(place, Clef(clef.value)) for place, clef in clefs if clef.value]
        qpm = self.tempo.value() if self.tempo.value() > self.tempo.minimum() else None
        rest = Correction(self._places[0], None, self.key.value, self.metre.value, qpm)
        return said if rest == Correction(self._places[0]) else [*said, rest]


def _key_name(fifths: int) -> str:
    sign = "sharp" if fifths > 0 else "flat"
    return words.plural(abs(fifths), sign) if fifths else "No sharps or flats"

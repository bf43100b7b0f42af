"""The window's small questions."""

from importlib.metadata import version
from pathlib import Path

from PySide6.QtWidgets import QInputDialog, QMessageBox, QWidget

from core.difficulty.henle import SCALE
from core.model import note_names, words
from core.model.bar_numbers import find_bars
from core.model.metre import FASTEST_QPM, SLOWEST_QPM
from core.model.score import Score
from core.readers.books import PageSpan, file_of, piece_path
from core.readers.source import Source
from core.readers.suffixes import PAGES, PUPIL_FILE, SUFFIXES
from core.support.errors import HardbarsError
from gui.common.dialogs import ask_what_to_open, confirm
from gui.state.document import Document
from gui.window.choices import recent_files


def ask_for_score(parent: QWidget) -> Path | None:
    start = next((path.parent for path in recent_files()), None)
    return ask_what_to_open(
        parent, "Open a score", "Scores", (*SUFFIXES, *PAGES, PUPIL_FILE), start
    )


def ask_for_pages(parent: QWidget, source: Source) -> Path | None:
    """The path by which those pages of the PDF go."""
    question = "The pages of one piece, such as 12-15. Count from the PDF's first page:"
    while True:
        text, accepted = QInputDialog.getText(parent, "Open only some pages", question)
        if not accepted:
            return None
        if span := PageSpan.named("".join(text.split()).replace("–", "-")):
            return piece_path(file_of(source.path), span.label)


def go_to_bar(parent: QWidget, document: Document) -> None:
    text, accepted = QInputDialog.getText(parent, "Go to bar", "Bar number, or a range like 9-16:")
    if accepted and text.strip():
        try:
            first, last = find_bars(document.sheet.analysis.score.bars, text)
        except HardbarsError as error:
            document.told.emit(str(error))
        else:
            document.select(last, first)


def ask_for_tempo(parent: QWidget, score: Score) -> float | None:
    """Asked in the metre's beat, and given in quarter notes a minute. 0 means the score's own."""
    _, quarters = words.tempo_unit(score)
    notes = note_names.notes(quarters).capitalize()
    question = f"{notes} a minute at the start (0 restores the score's own):"
    now, most = round(score.tempo.qpm[0] / quarters), int(FASTEST_QPM / quarters)
    rate, accepted = QInputDialog.getInt(parent, "Set the piece's tempo", question, now, 0, most)
    return (rate and max(rate * quarters, SLOWEST_QPM)) if accepted else None


def about(parent: QWidget) -> None:
    QMessageBox.about(
        parent,
        "About Hardbars",
        f"<h3>Hardbars {version('hardbars')}</h3>"
        "<p>Shows pianists where a piece is hard, and why. Levels are estimates on "
        f"G. Henle Verlag's scale of {SCALE}; they are not Henle's own ratings.</p>"
        "<p>Engraving by Verovio, window by Qt, samples from music21's corpus. MIT licence.</p>",
    )


def confirm_loss(parent: QWidget | None) -> bool:
    text = (
        "Your latest changes could not be saved. To keep them, make room on the disk, "
        "or use File > Back up everything to save them on another disk."
    )
    return confirm(parent, text, "Close and lose them")

from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtPrintSupport import QPrinter

from gui.pdf.dialog import ExportDialog
from tests.support import CASES


def dialog_of(user):
    user.until(lambda: user.window.findChild(ExportDialog))
    dialog = user.window.findChild(ExportDialog)
    user.until(lambda: dialog.preview.booklet)
    return dialog


def text_of(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


def test_the_preview_follows_the_choices_and_the_pdf_matches_the_screen(user, polonaise, tmp_path):
    user.open(polonaise).document.set_tempo(0.5)
    user.press(Qt.Key.Key_E, Qt.KeyboardModifier.ControlModifier)
    dialog = dialog_of(user)
    assert dialog.preview.booklet.page_count > 2
    user.qtbot.keyClicks(dialog.form.bars, "3-40")
    user.until(lambda: "no bar “40”" in dialog.status.text())
    assert not dialog.save_button.isEnabled()
    user.qtbot.keyClick(dialog.form.bars, Qt.Key.Key_Backspace)
    user.qtbot.keyClicks(dialog.form.pupil, "<b>Ann</b>")
    user.until(
        lambda: dialog.preview.booklet and dialog.preview.booklet.sheet.pupil == "<b>Ann</b>"
    )
    assert dialog.preview.booklet.page_count == 2
    dialog.save([tmp_path / "out.pdf"])
    user.until(user.window.banner.isVisible)
    text = text_of(tmp_path / "out.pdf")
    assert "For <b>Ann</b>" in text
    assert user.window.panels.piece.headline.text() in text


def test_many_pieces_at_once_go_on_past_a_bad_one(user, polonaise, tmp_path):
    user.open(polonaise).window.export([CASES / "repeat.musicxml", tmp_path / "x.mxl", polonaise])
    dialog_of(user).save([tmp_path / f"{name}.pdf" for name in "abc"])
    user.until(user.window.banner.isVisible)
    assert sorted(path.name for path in tmp_path.glob("*.pdf")) == ["a.pdf", "c.pdf"]
    assert "Saved 2 PDFs in" in user.window.banner.message.text()
    assert "x.mxl" in user.window.banner.message.text()


def test_a_practice_sheet_of_the_selection_goes_to_the_printer(user, polonaise, tmp_path):
    user.open(polonaise).document.select(0, 1)
    user.window.export([])
    dialog = dialog_of(user)
    dialog.form.kind.setCurrentText("Practice sheet")
    rows = [dialog.form.passages.item(row) for row in range(dialog.form.passages.count())]
    for item in rows:
        item.setCheckState(Qt.CheckState.Checked if item is rows[-1] else Qt.CheckState.Unchecked)
    printer = QPrinter(QPrinter.PrinterMode.HighResolution)
    printer.setOutputFileName(str(tmp_path / "printed.pdf"))
    dialog.print_on(printer)
    user.until(user.window.banner.isVisible)
    text = text_of(tmp_path / "printed.pdf")
    assert "1. Bars 1–2" in text
    assert "2. Bar" not in text


def test_cancelling_stops_the_engraver(user, polonaise):
    user.open(polonaise).window.export([])
    user.until(lambda: user.window.findChild(ExportDialog))
    user.qtbot.keyClick(user.window.findChild(ExportDialog), Qt.Key.Key_Escape)
    user.until(lambda: user.window.findChild(ExportDialog) is None)
    assert not user.window.banner.isVisible()

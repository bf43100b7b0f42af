from pypdf import PdfReader
from PySide6.QtCore import Qt
from PySide6.QtPrintSupport import QPrinter

from gui.pages.music import SystemBlock
from gui.pdf.dialog import ExportDialog
from tests.core.store.tunes import tune, write
from tests.support import CASES


def dialog_of(user):
    user.until(lambda: user.window.findChild(ExportDialog))
    dialog = user.window.findChild(ExportDialog)
    user.until(lambda: dialog.preview.printout)
    return dialog


def text_of(path):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


def test_the_preview_follows_the_choices_and_the_pdf_matches_the_screen(user, polonaise, tmp_path):
    user.open(polonaise).document.set_tempo(0.5)
    user.press(Qt.Key.Key_E, Qt.KeyboardModifier.ControlModifier)
    dialog = dialog_of(user)
    assert dialog.preview.printout.page_count > 2
    assert dialog.preview.printout.sheet.analysis.tempo == 1
    user.qtbot.keyClicks(dialog.form.bars, "3-40")
    user.until(lambda: "no bar “40”" in dialog.status.text())
    assert not dialog.save_button.isEnabled()
    user.qtbot.keyClick(dialog.form.bars, Qt.Key.Key_Backspace)
    dialog.form.slowed.click()
    user.qtbot.keyClicks(dialog.form.pupil, "<b>Ann</b>")
    user.until(
        lambda: dialog.preview.printout and dialog.preview.printout.sheet.pupil == "<b>Ann</b>"
    )
    assert dialog.preview.printout.page_count == 2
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


def test_saving_the_file_again_does_not_change_an_export_under_way(user, tmp_path):
    path = write(tmp_path / "piece.krn", tune(1))
    user.open(path).window.export([])
    dialog = dialog_of(user)
    write(path, tune(1) * 3)
    user.until(lambda: len(user.document.analysis.bar_levels) == 48)
    shown, dialog.preview.printout = dialog.preview.printout, None
    dialog.form.bars.setText("1-")
    user.until(lambda: dialog.preview.printout)
    for printout in (shown, dialog.preview.printout):
        systems = [each.block for each in printout.placed if isinstance(each.block, SystemBlock)]
        assert (
            sum(len(each.boxes) for each in systems)
            == len(printout.sheet.analysis.bar_levels)
            == 16
        )
    dialog.reject()

from dataclasses import replace
from functools import partial

import pytest
from pypdf import PdfReader
from PySide6.QtWidgets import QWidget

from core.library.samples import samples
from core.model.annotation import Annotation, AnnotationKind
from core.store.assignments import Status
from core.store.store import Store
from gui.common.heat import HeatView
from gui.pdf.booklet import BookletEntry
from gui.pdf.booklet_dialog import BookletDialog
from gui.pdf.sheets import saved_sheet
from tests.gui.pdf.pdfs import engraved_pdf, text_of
from tests.support import CASES

RAG, EXAMPLE = samples()[0].path, CASES / "worked-example.musicxml"


def entry(path, *details):
    return BookletEntry(path.stem, partial(saved_sheet, path, Store(), HeatView()), *details)


@pytest.fixture
def open_dialog(qtbot):
    qtbot.addWidget(parent := QWidget())
    return lambda *entries: BookletDialog(parent, "Zoë", entries)


def save(qtbot, dialog, target):
    with qtbot.waitSignal(dialog.told, timeout=60_000) as told:
        dialog.save(target)
    return PdfReader(target), told.args[0]


def test_the_contents_lead_to_each_piece_and_a_bad_one_spoils_nothing(qtbot, open_dialog, tmp_path):
    def commented():
        sheet = saved_sheet(EXAMPLE, Store(), HeatView())
        comment = Annotation(AnnotationKind.COMMENT, 1, 1, "Loose wrist")
        return replace(sheet, title="Study", annotations=(comment,))

    printed = engraved_pdf(tmp_path)
    dialog = open_dialog(
        entry(RAG, Status.CURRENT, "<b>Slowly</b>", "A stretch"),
        entry(tmp_path / "lost.mxl"),
        entry(printed, Status.DONE),
        BookletEntry("Study", commented, verdict=lambda sheet: f"{sheet.title} is comfortable"),
    )
    pdf, told = save(qtbot, dialog, tmp_path / "booklet.pdf")
    contents = text_of(pdf.pages[0])
    for words in ("Pieces for Zoë", "Current Maple Leaf Rag", "Scott Joplin · Level", "grade"):
        assert words in contents
    for words in ("<b>Slowly</b>", "A stretch", "lost This piece could not", "Study is comf"):
        assert words in contents
    assert "lost.mxl" in told
    starts = [pdf.pages[pdf.get_destination_page_number(each)] for each in pdf.outline[1:]]
    links = [each.get_object()["/Dest"][0] for each in pdf.pages[0].annotations]
    assert links == [page.indirect_reference for page in starts]
    assert all(f"page {page.page_number + 1}" in contents for page in starts)
    assert all(f"· {number} " in text_of(page) + " " for number, page in enumerate(pdf.pages, 1))
    rag, original, study = map(text_of, starts)
    assert "Tempo Di Marcia" in rag
    assert text_of(PdfReader(printed).pages[0])[:10] in original
    assert not starts[1].images
    assert "Loose wrist" in study


def test_a_long_list_runs_on_and_its_page_numbers_allow_for_that(qtbot, open_dialog, tmp_path):
    lost = entry(tmp_path / "lost.mxl", Status.PLANNED, "A note")
    pdf, _ = save(qtbot, open_dialog(*[lost] * 20, entry(EXAMPLE)), tmp_path / "booklet.pdf")
    assert len(pdf.pages) == 3
    assert "page 3" in text_of(pdf.pages[1])


def test_a_cancelled_booklet_writes_nothing(qtbot, open_dialog, tmp_path):
    dialog = open_dialog(entry(RAG), entry(EXAMPLE))
    dialog.save(tmp_path / "booklet.pdf")
    qtbot.waitUntil(lambda: "Making the booklet" in dialog.status.text())
    dialog.reject()
    assert not (tmp_path / "booklet.pdf").exists()
